package io.bhealth.poller;

import io.bhealth.testing.Integration;
import io.bhealth.testing.TestStore;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** The poller's tests that, with {@link SourcesOnPostgresTest}, run its SQL on PostgreSQL. */
@ExtendWith(TestStore.OnPostgres.class)
@Integration
class PollerOnPostgresTest {
  @Nested
  class Announcements extends AnnouncementsTest {}

  @Nested
  class Adapters extends AdapterChangesTest {}

  @Nested
  class Identities extends IdentityTest {}

  @Nested
  class Incidents extends IncidentsTest {}

  @Nested
  class Metrics extends OwnMetricsTest {}

  @Nested
  class Dispatching extends DispatcherTest {}

  @Nested
  class Posting extends PostingTest {}

  /** An override without {@code @Test} leaves out a test that is about SQLite's file. */
  @Nested
  class Expiring extends RetentionTest {
    @Override
    void everyTableHasARule() {}

    @Override
    void everyTableOfHostsFollowsAMerge() {}

    @Override
    void aBackupUnderLoadAnswersAsTheOriginalDoes() {}
  }

  @Nested
  class Routes extends RoutesTest {}

  @Nested
  class Sweeping extends SweeperTest {}
}
