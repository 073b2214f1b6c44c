package io.bhealth.poller;

import io.bhealth.testing.Integration;
import io.bhealth.testing.TestStore;
import org.junit.jupiter.api.extension.ExtendWith;

/** The period's queries, once more on PostgreSQL. */
@ExtendWith(TestStore.OnPostgres.class)
@Integration
class PeriodOnPostgresTest extends PeriodTest {}
