package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
  private TestHost host;
  private SimPort port;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(directory, 2);
    port = host.sim.port(0);
    host.tick();
    host.allowRefusals();
  }

  @Test
  void refusesEachJobOnceAndOpensNothing() throws IOException {
    port.link(200, 2);

    Sampled refused = host.start(1);

    assertThat(refused.refusal()).contains("mlx5_0/1 200 Gb/s expected 400");
    assertThat(refused.sample().openRuns()).isEmpty();
    assertThat(host.records()).last().isEqualTo(refused.sample());
    assertThat(host.end(1).sample().event()).isNull();
    assertThat(host.start(1).refusal()).isEmpty();
    assertThat(TestHost.window(host.end(1).sample())).isNotNull();
    assertThat(host.start(2).refusal()).isPresent();
  }

  @ParameterizedTest
  @CsvSource({
    "600, N01.example.org, true",
    "601, n01, false",
    "-86400, n01, true",
    "0, n02, false"
  })
  void needsAFreshNoticeThatNamesTheHost(int ageSeconds, String closable, boolean refused)
      throws IOException {
    port.down();
    host.notice(
        new Notice(
            host.sim.now().minusSeconds(ageSeconds), List.of(closable), Map.of(), host.policy()));

    assertThat(host.start(1).refusal().isPresent()).isEqualTo(refused);
  }

  @Test
  void aHostWhoseRulesThePollerDoesNotHaveRefusesNothing() throws IOException {
    host.configure("deadline: 50s", "links: [{hosts: '*', rate: 800}]");
    assertThat(host.start(1).refusal()).isEmpty();
    host.notice(new Notice(host.sim.now(), List.of("n01"), Map.of()));
    assertThat(host.start(2).refusal()).isEmpty();

    host.allowRefusals();
    assertThat(host.start(3).refusal()).contains("mlx5_0/1 400 Gb/s expected 800");
  }

  @Test
  void aMissingOrForgedNoticeRefusesNothing() throws IOException {
    port.down();
    Path notice = host.file("spool/notice");
    Files.writeString(notice, Files.readString(notice).replace("n01", "N01"));
    assertThat(host.start(1).refusal()).isEmpty();
    Files.delete(notice);
    assertThat(host.start(2).refusal()).isEmpty();
  }

  @Test
  void aCounterFailureAddsUpAcrossSamplesAndLastsAMinute() throws IOException {
    port.raise("symbol_error", 119);
    host.tick();
    assertThat(host.start(1).refusal()).isEmpty();
    port.raise("symbol_error", 1);
    host.tick();

    host.sim.advance(Duration.ofSeconds(59));
    assertThat(host.start(2).refusal()).contains("mlx5_0/1 symbol_error 120 in 2 min");
    host.sim.advance(Duration.ofSeconds(1));
    assertThat(host.start(3).refusal()).isEmpty();
  }

  @Test
  void spentRisesRefuseNothing() throws IOException {
    port.raise("symbol_error", 500);
    Moment opened = host.tick().sample().at();
    host.notice(new Notice(host.sim.now(), List.of("n01"), Map.of("n01", opened), host.policy()));
    host.sim.advance(Duration.ofSeconds(5));
    port.raise("symbol_error", 1);

    assertThat(host.start(1).refusal()).isEmpty();
  }

  @Test
  void warningsRefuseNothing() throws IOException {
    port.pcie(8, 16)
        .raise("port_xmit_discards", 9000)
        .raise("port_rcv_remote_physical_errors", 9000)
        .raise("link_downed", 1);

    assertThat(host.start(1).refusal()).isEmpty();
  }

  @Test
  void aRefusalThatCannotBeDeliveredIsNoRefusal() throws IOException {
    port.down();
    String stateId = host.records().get(0).epoch().stateId();
    Path obstacle =
        Files.createDirectories(host.file("spool/n01_" + stateId + "_000000000002.rec"));

    assertThat(host.start(1).refusal()).isEmpty();

    Files.delete(obstacle);
    assertThat(TestHost.window(host.end(1).sample())).isNotNull();
    assertThat(host.records()).map(Sample::sequence).containsExactly(1L, 3L, 4L);
  }
}
