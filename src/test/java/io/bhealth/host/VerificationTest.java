package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.model.verify.LoadEnd;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerificationTest {
  private static final Trial TRIAL =
      new Trial("user1", "load", "reseated", Duration.ofMinutes(5), Instant.EPOCH);
  private static final LoadEnd DONE = new LoadEnd(LoadEnd.Cause.EXITED, 0, Instant.EPOCH);

  @TempDir Path dir;
  private TestHost host;
  private long sequence;

  @BeforeEach
  void host() throws IOException {
    host = new TestHost(dir, 2);
    host.tick();
  }

  private Sample begin() throws IOException {
    Sample first = host.take(new Occasion.VerifyStart(TRIAL)).sample();
    sequence = first.sequence();
    return first;
  }

  private void load(int seconds) {
    host.sim.advance(Duration.ofSeconds(seconds), 0.8);
  }

  private Proof end(LoadEnd end) throws IOException {
    Sample last = host.take(new Occasion.VerifyEnd(sequence, TRIAL, end)).sample();
    assertThat(host.records())
        .as("signed and delivered whole")
        .map(Sample::verification)
        .contains(last.verification());
    return VerificationJudge.judge(last.verification());
  }

  private static Proof notProven(String reason) {
    return Proof.of(Proof.Status.NOT_PROVEN, reason);
  }

  @Test
  void storesTheTotalsThenResetsAndPasses() throws IOException {
    host.configure("deadline: 50s, reset: near-limit", "");
    host.sim.port(1).raise("symbol_error", 500);
    assertThat(begin().rises()).map(Rise::amount).containsExactly(500L);
    assertThat(host.sim.port(1).read("symbol_error")).isZero();
    load(300);
    host.sim.port(0).raise("port_xmit_discards", 900).raise("port_rcv_remote_physical_errors", 50);
    assertThat(end(DONE)).isEqualTo(Proof.of(Proof.Status.PASSED));
  }

  @Test
  void aSecondTooFewIsNotProven() throws IOException {
    begin();
    load(299);
    assertThat(end(DONE))
        .isEqualTo(notProven("the load ran for 4 min, short of verify.min_duration (5 min)"));
  }

  @Test
  void oneIdlePortIsNotProven() throws IOException {
    begin();
    host.sim.port(0).carry(Duration.ofMinutes(10), 0.9);
    host.sim.advance(Duration.ofMinutes(10));
    assertThat(end(DONE)).isEqualTo(notProven("mlx5_1/1 was idle"));
  }

  @Test
  void aLoadThatFailedIsNotProven() throws IOException {
    begin();
    load(600);
    assertThat(end(new LoadEnd(LoadEnd.Cause.EXITED, 7, Instant.EPOCH)))
        .isEqualTo(notProven("the load failed with exit status 7"));
  }

  @Test
  void oneErrorFailsEvenAShortOne() throws IOException {
    begin();
    load(60);
    host.sim.port(1).raise("symbol_error", 1).raise("link_downed", 1);
    assertThat(end(DONE))
        .isEqualTo(
            Proof.of(
                Proof.Status.FAILED,
                "mlx5_1/1: link_downed +1, symbol_error +1 in 60 s at 80% load"));
  }

  @Test
  void aLinkThatOnlyATimerSampleSawNarrowFails() throws IOException {
    begin();
    host.sim.port(0).link(200, 2);
    host.tick();
    host.sim.port(0).link(400, 4);
    load(600);
    assertThat(end(DONE))
        .isEqualTo(
            Proof.of(
                Proof.Status.FAILED,
                "mlx5_0/1: the link runs at 200 Gb/s (2X); it has run at 400 Gb/s (4X)"));
  }

  @Test
  void aPinnedCounterPassesOnlyIfItCanBeReset() throws IOException {
    host.sim.port(0).raise("symbol_error", 70_000);
    host.configure("deadline: 50s, reset: never", "");
    begin();
    load(600);
    assertThat(end(DONE).reasons()).singleElement().asString().contains("unseen in symbol_error");
    assertThat(host.resets).isEmpty();

    host.configure("deadline: 50s", "");
    begin();
    load(600);
    assertThat(end(DONE).status()).isEqualTo(Proof.Status.PASSED);
  }

  @Test
  void someoneElsesResetIsNotProven() throws IOException {
    begin();
    host.sim.port(0).raise("port_xmit_wait", 1000);
    host.tick();
    host.sim.port(0).foreignReset();
    load(600);
    assertThat(end(DONE).status()).isEqualTo(Proof.Status.NOT_PROVEN);
  }

  @Test
  void aJobMeanwhileSharesWithNothingAndDoesNoHarm() throws IOException {
    assertThat(begin().openRuns()).isEmpty();
    host.sim.port(0).raise("port_xmit_discards", 5);
    host.start(4711);
    load(600);
    assertThat(TestHost.window(host.end(4711).sample()).sharedWith()).isEmpty();
    assertThat(end(DONE).status()).isEqualTo(Proof.Status.PASSED);
  }

  @Test
  void aLaterVerificationOrARebootLeavesNoResult() throws IOException {
    long first = begin().sequence();
    begin();
    assertThat(host.take(new Occasion.VerifyEnd(first, TRIAL, DONE)).sample().verification())
        .isNull();
    host.sim.reboot();
    assertThat(host.take(new Occasion.VerifyEnd(sequence, TRIAL, DONE)).sample().verification())
        .isNull();
  }
}
