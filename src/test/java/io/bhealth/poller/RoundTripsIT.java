package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.bhealth.lsf.Dialect;
import io.bhealth.model.Sample;
import io.bhealth.model.Verdict;
import io.bhealth.store.Store;
import io.bhealth.testing.Postgres;
import io.bhealth.testing.RoundTrips;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL may be a millisecond away, so a record must cost a small part of one round trip. */
class RoundTripsIT {
  @Test
  void aBatchOfRecordsIsStoredAndJudgedInAFewDozen(@TempDir Path dir) throws Exception {
    try (PollerRig rig = new PollerRig(dir, Dialect.IBM, 1, "");
        Store store = Store.openAndMigrate(RoundTrips.counted(Postgres.shared().emptyStore()))) {
      Evaluator evaluator = new Evaluator(rig.config, store, rig.clock);
      evaluator.adopt();
      Ingest ingest =
          new Ingest(
              rig.spool.reader(), store, new SampleFiler(rig.config.links()), evaluator, rig.clock);
      for (int turn = 0; turn < 3; turn++) {
        List<Sample> records = new ArrayList<>();
        for (int n = 1; n <= 250; n++) {
          ScriptedHost host = rig.host("n" + n).raise("packet_seq_err", 1);
          records.add(
              turn == 0 ? host.sample() : host.raise("symbol_error", 20).end(turn * 1_000L + n));
          records.add(host.start((turn + 1) * 1_000L + n));
        }
        rig.deliver(records);

        int trips =
            RoundTrips.during(
                () -> {
                  assertThat(assertDoesNotThrow(() -> ingest.nextBatch(false)).records())
                      .isEqualTo(500);
                  evaluator.judgeJobs();
                });

        assertThat(trips).isLessThan(100);
        rig.pass(10);
      }
      assertThat(
              store.<Map<Verdict, Long>>read(
                  tables -> tables.jobSummaries().verdictsSince(Instant.EPOCH)))
          .isEqualTo(Map.of(Verdict.ERRORS, 500L));
    }
  }
}
