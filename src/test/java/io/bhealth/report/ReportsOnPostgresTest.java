package io.bhealth.report;

import io.bhealth.testing.Integration;
import io.bhealth.testing.TestStore;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** The reports and pages, once more on PostgreSQL. */
@ExtendWith(TestStore.OnPostgres.class)
@Integration
class ReportsOnPostgresTest {
  @Nested
  class Golden extends GoldenReportsTest {}

  @Nested
  class Imports extends ImportTest {}

  @Nested
  class JobPages extends JobPageTest {}

  @Nested
  class WebPages extends PagesTest {}

  @Nested
  class Agreement extends PagesAgreeTest {}

  @Nested
  class Queries extends QueriesTest {}

  @Nested
  class Typing extends TypingTest {}

  @Nested
  class SweepReports extends SweepReportsTest {}
}
