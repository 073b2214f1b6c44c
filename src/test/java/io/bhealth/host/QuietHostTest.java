package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.judge.CounterJudge;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimPort;
import io.bhealth.window.Gaps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuietHostTest {
  private static final String NOISE = "packet_seq_err";
  private TestHost host;
  private SimPort port;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(directory, 2);
    port = host.sim.port(0);
    host.tick();
  }

  @ParameterizedTest
  @ValueSource(ints = {60, 15})
  void harmlessNoiseGoesWithTheHeartbeats(int interval) throws IOException {
    Sampler sampler = new Sampler(host.config(), host.perfquery, host.warnings::add);
    for (int second = interval; second <= 80 * 60; second += interval) {
      host.sim.advance(Duration.ofSeconds(interval));
      for (SimPort each : host.sim.ports()) {
        each.raise("port_xmit_wait", 1000).raise(NOISE, second % 60 == 0 ? 1 : 0);
      }
      sampler.sample(new Occasion.Timer());
    }

    assertThat(host.records()).hasSize(1 + 8);
    assertThat(known().stream().mapToLong(Rise::amount).sum()).isEqualTo(2 * 80);
    assertThat(Files.size(host.file("state/state.json"))).isLessThan(12_000);
  }

  @Test
  void theRiseThatReachesTheLimitIsSentAtOnceAndThePollerWarns() throws IOException {
    for (int minute = 1; minute < 25; minute++) {
      port.raise(NOISE, 4);
      assertThat(host.tick().recorded()).isEqualTo(minute % 10 == 0);
    }
    port.raise(NOISE, 4);

    Sampled sampled = host.tick();

    assertThat(sampled.recorded()).isTrue();
    assertThat(
            new CounterJudge(host.config().limits())
                .judgeHost(
                    "n01",
                    sampled.sample().statuses(),
                    known(),
                    sampled.sample().at(),
                    null,
                    rise -> true))
        .map(Finding::summary)
        .containsExactly("packet_seq_err 100 in 25 min");
  }

  @ParameterizedTest
  @CsvSource({
    "link_error_recovery, true",
    "port_rcv_errors, true",
    "req_transport_retries_exceeded, true",
    "port_xmit_discards, false",
    "implied_nak_seq_err, true",
    "local_ack_timeout_err, false"
  })
  void oneErrorWaitsOnlyIfItCanCloseNothingAndReachesNoLimit(String counter, boolean sent)
      throws IOException {
    host.configure(
        "deadline: 50s",
        "limits: {port_rcv_errors: {idle_warn: never}, implied_nak_seq_err: {idle_warn: 1}, local_ack_timeout_err: {warn: never}}");
    port.raise(counter, 1);
    assertThat(host.tick().recorded()).isEqualTo(sent);
  }

  @Test
  void eachPartGoesToTheRunsThatWereOpen() throws IOException {
    noise(1);
    host.start(1);
    noise(2);
    host.start(2);
    noise(4);
    host.start(2);
    noise(8);
    host.end(1);
    noise(16);
    port.raise(NOISE, 32);
    host.sim.advance(Duration.ofSeconds(5));
    Sample end = host.end(2).sample();

    assertThat(known())
        .map(
            rise ->
                rise.amount()
                    + " in "
                    + rise.to().since(rise.from()).toSeconds()
                    + " s for "
                    + rise.runs().stream().map(RunRef::job).toList())
        .containsExactly(
            "1 in 60 s for []",
            "2 in 60 s for [1]",
            "4 in 60 s for [1, 2]",
            "8 in 60 s for [1, 2]",
            "16 in 60 s for [2]",
            "32 in 5 s for [2]");
    assertThat(TestHost.delta(end, 0, NOISE)).isEqualTo(Delta.of(56, false));
    assertThat(TestHost.window(end).ports().get(0).sharedErrors()).isEqualTo(Map.of(NOISE, 8L));
  }

  @Test
  void aRebootLosesOnlyWhatWasWaiting() throws IOException {
    noise(1);
    host.take(new Occasion.Report());
    noise(2);
    host.sim.reboot();
    host.tick();
    noise(4);
    host.take(new Occasion.Report());

    assertThat(known()).map(Rise::amount).containsExactly(1L, 4L);
  }

  @Test
  void aCounterAddedMeanwhileIsRecoveredToo() throws IOException {
    host.configure(
        "deadline: 50s, additional_hw_counters: [req_remote_access_errors]",
        "limits: {req_remote_access_errors: {warn: 5}}");
    host.tick();
    port.raise("req_remote_access_errors", 2);
    assertThat(host.tick().recorded()).isFalse();
    host.take(new Occasion.Report());

    assertThat(known())
        .map(rise -> rise.counter() + " " + rise.amount())
        .containsExactly("req_remote_access_errors 2");
  }

  private void noise(int errors) throws IOException {
    port.raise(NOISE, errors);
    assertThat(host.tick().recorded()).isFalse();
  }

  /** The rises that the poller gets from the records. */
  private List<Rise> known() throws IOException {
    List<Rise> rises = new ArrayList<>();
    Sample earlier = null;
    for (Sample record : host.records()) {
      boolean sameEpoch = earlier != null && earlier.epoch().isSameAs(record.epoch());
      rises.addAll(Gaps.before(record, sameEpoch ? earlier : null, host.config().limits()));
      rises.addAll(record.rises());
      earlier = record;
    }
    return rises;
  }
}
