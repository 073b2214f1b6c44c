package io.bhealth.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.Change;
import io.bhealth.congestion.tuning.Step;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.poller.SampleFiler;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.Postgres;
import io.bhealth.testing.ScriptedHost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On PostgreSQL, the statements that the tests which run on both stores do not reach. */
@Integration
class RareStatementsTest {
  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-05T08:00:00Z"));
  private final Store store = Store.open(Postgres.shared().emptyStore());

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aVerificationIsFiledOutOfOrderAndSettled() {
    ScriptedHost host = new ScriptedHost("n1", clock);
    Sample first = host.sample();
    Sample start = host.beginVerification();
    clock.advance(Duration.ofMinutes(10));
    host.raise("symbol_error", 5);
    Sample end = host.endVerification();
    SampleFiler filer = new SampleFiler(ConfigFile.defaults().links());
    store.update(
        tables -> {
          List.of(first, end, start).forEach(one -> filer.file(tables, one, clock.instant()));
          tables.samples().replace(end);
          assertThat(tables.rises().since("n1", Instant.EPOCH)).hasSize(1);
          Verifications verifications = tables.verifications();
          Attempt attempt = verifications.since("n1", Instant.EPOCH).get(0);
          assertThat(attempt.ended()).isNotNull();
          verifications.setSwitchEnd(attempt, Proof.of(Proof.Status.PASSED), 1);
          verifications.sweepWasAsked();
          assertThat(verifications.wantSweep()).isFalse();
          assertThat(verifications.since("n1", Instant.EPOCH).get(0).switchEnd().status())
              .isEqualTo(Proof.Status.PASSED);
        });
  }

  @Test
  void aTuningChangeIsSettled() {
    store.update(
        tables -> {
          TuningChanges changes = tables.tuningChanges();
          Change intent =
              changes.intend(
                  clock.instant(), Step.FIRM, Map.of("a", 1), Map.of("a", 2), "", "me", 1.5);
          changes.settle(intent, clock.instant(), null);
          assertThat(changes.history().lastApplied().orElseThrow().after()).containsEntry("a", 2);
        });
  }

  @Test
  void anEmptyStoreKnowsNothing() {
    store.update(
        tables -> {
          assertThat(tables.jobEndings().leaving("0x1", Instant.EPOCH)).isEmpty();
          assertThat(tables.congestion().leadsToJobHost(new FabricEnd("0x1", 1))).isFalse();
          assertThat(tables.jobs().find(1)).isEmpty();
        });
  }
}
