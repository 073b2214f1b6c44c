package io.bhealth.poller;

import io.bhealth.testing.Integration;
import io.bhealth.testing.TestStore;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** The tests of sources and answers on PostgreSQL. They are apart so as to run in another fork. */
@ExtendWith(TestStore.OnPostgres.class)
@Integration
class SourcesOnPostgresTest {
  @Nested
  class Answers extends RightAnswersTest {}

  @Nested
  class Cables extends CableIdentityTest {}

  @Nested
  class Readings extends HostSourcesTest {}

  @Nested
  class KernelEvents extends KernelEventsTest {}

  @Nested
  class CableSignals extends CableSignalTest {}
}
