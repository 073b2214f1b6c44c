package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.metrics.HostMetrics;
import io.bhealth.model.Delta;
import io.bhealth.model.Sample;
import io.bhealth.model.Verdict;
import io.bhealth.model.metric.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PcieErrorsTest {
  private static final String CORRECTABLE = "pcie_correctable_errors";
  private TestHost host;
  private SimAdapter adapter;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(directory, 2);
    adapter = new SimAdapter(host.sim.port(0));
    adapter.pcieErrors(5000, 7, 7);
  }

  @Test
  void checkWarnsOfARiseAndNeverOfATotal() throws IOException {
    assertThat(Check.of(host.config()).findings()).isEmpty();
    host.tick();
    adapter.pcieErrors(5060, 7, 7);
    host.tick();
    assertThat(Check.of(host.config()).findings()).isEmpty();
    adapter.pcieErrors(5100, 7, 8);
    host.sim.advance(Duration.ofMinutes(1));

    assertThat(Check.of(host.config()).findings())
        .map(finding -> finding.kind() + " " + finding.severity() + " " + finding.summary())
        .containsExactly(
            "PCIE_ERRORS WARN pcie_correctable_errors 100 in 2 min",
            "PCIE_ERRORS WARN pcie_fatal_errors 1 in 60 s");
    host.allowRefusals();
    assertThat(host.start(1).refusal()).isEmpty();
  }

  @Test
  void twoPortsOfOneDeviceCountOnce() throws IOException {
    Path first = host.sim.port(0).directory();
    Files.createSymbolicLink(first.resolveSibling("2"), host.sim.port(1).directory());
    host.tick();
    adapter.pcieErrors(5200, 7, 7);
    assertThat(rises(host.tick())).containsExactly("mlx5_0/1 200");
  }

  @Test
  void twoFunctionsCountOnceAlsoWhileTheFirstIsDown() throws IOException {
    SimAdapter second = secondFunction();
    host.tick();
    host.sim.port(0).down();
    adapter.pcieErrors(5200, 7, 7);
    second.pcieErrors(200, 0, 0);
    assertThat(rises(host.tick())).containsExactly("mlx5_0/1 200");

    host.sim.port(0).link(400, 4);
    assertThat(rises(host.tick())).isEmpty();
  }

  @Test
  void withTheFirstPortNeverCabledTheSecondCarriesThem() throws IOException {
    secondFunction();
    host.sim.port(0).down();
    host.tick();
    adapter.pcieErrors(5200, 7, 7);
    assertThat(rises(host.tick())).containsExactly("mlx5_1/1 200");
  }

  @Test
  void aPortsResetLeavesThemExact() throws IOException {
    host.tick();
    host.sim.port(0).raise("symbol_error", 1);
    host.start(1);
    adapter.pcieErrors(5003, 7, 7);

    assertThat(TestHost.delta(host.end(1).sample(), 0, CORRECTABLE)).isEqualTo(Delta.of(3, false));
    assertThat(host.resets).hasSize(1);
  }

  @Test
  void aFallCastsNoDoubtOnThePortsCounters() throws IOException {
    host.start(1);
    adapter.pcieErrors(2, 7, 7);
    Sample end = host.end(1).sample();

    assertThat(TestHost.delta(end, 0, CORRECTABLE)).isEqualTo(Delta.of(2, true));
    assertThat(TestHost.delta(end, 0, "symbol_error")).isEqualTo(Delta.of(0, false));
  }

  @Test
  void filesThatAreAbsentOrStopAnsweringLeaveAJobMeasured() throws IOException {
    host.start(1);
    adapter.write("aer_dev_correctable", "RxErr 9000");
    host.sim.advance(Duration.ofMinutes(1), 0.5);
    Sample end = host.end(1).sample();

    assertThat(TestHost.delta(end, 0, CORRECTABLE)).isEqualTo(Delta.UNKNOWN);
    assertThat(TestHost.delta(end, 1, CORRECTABLE)).isNull();
    assertThat(host.judge(end).verdict()).isEqualTo(Verdict.CLEAN);
    assertThat(Check.of(host.config()).result()).isEqualTo(Check.Result.OK);
  }

  @Test
  void theHostsMetricsHaveTheTotal() throws IOException {
    assertThat(new HostMetrics(host.config()).collect(Observer.Totals.NOW, Duration.ofSeconds(50)))
        .filteredOn(
            point ->
                "bhealth_infiniband_pcie_correctable_errors_total"
                    .equals(point.metric().prometheus()))
        .map(Point::value)
        .containsExactly(5000.0);
  }

  /** Makes mlx5_1 the second function of mlx5_0's adapter. */
  private SimAdapter secondFunction() throws IOException {
    Path function =
        Files.createDirectory(adapter.file("").toRealPath().resolveSibling("0000:18:00.1"));
    Path link = host.sim.port(1).directory().getParent().resolveSibling("device");
    Files.delete(link);
    Files.createSymbolicLink(link, function);
    SimAdapter second = new SimAdapter(host.sim.port(1));
    second.pcieErrors(0, 0, 0);
    return second;
  }

  private static List<String> rises(Sampled sampled) {
    return sampled.sample().rises().stream()
        .map(rise -> rise.port() + " " + rise.amount())
        .toList();
  }
}
