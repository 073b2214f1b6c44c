package io.bhealth.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Observer;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampler;
import io.bhealth.host.SimAdapter;
import io.bhealth.ib.CounterSet;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.UdpListener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostMetricsTest {
  private static final String SYMBOLS = "bhealth_infiniband_symbol_error_total";

  @TempDir Path folder;
  private SimCluster cluster;
  private SimHost host;
  private final List<String> warnings = new ArrayList<>();

  @BeforeEach
  void oneHostWithOnePort() {
    cluster = new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, 1, 1, Duration.ofMinutes(20));
    cluster.configure("host: {deadline: 1m}");
    host = cluster.host("n01");
  }

  @Test
  void aTotalHoldsThroughOurOwnResetWhileDatadogGetsTheRegister() throws Exception {
    sample();
    host.port(0).raise("symbol_error", 40_000);
    assertThat(values()).containsEntry(SYMBOLS, 40_000.0);

    sample();
    assertThat(host.port(0).read("symbol_error")).as("reset near its limit").isZero();
    host.port(0).raise("symbol_error", 3);

    assertThat(values())
        .containsEntry(SYMBOLS, 40_003.0)
        .containsEntry("infiniband.symbol_error", 3.0);
  }

  @Test
  void aTotalIsUnknownWhileTheStateIsUnreadable() throws Exception {
    sample();
    Files.writeString(config().host().stateDir().resolve("state.json"), "{");

    assertThat(values())
        .doesNotContainKey(SYMBOLS)
        .containsKeys("infiniband.symbol_error", "bhealth_infiniband_port_xmit_data_bytes_total");
  }

  @Test
  void aPortThatHasGoneIsDownAndHasNoCounters() throws Exception {
    sample();
    host.port(0).remove();

    assertThat(values())
        .containsEntry("bhealth_infiniband_port_up", 0.0)
        .containsEntry("bhealth_infiniband_port_expected", 1.0)
        .doesNotContainKeys(SYMBOLS, "bhealth_infiniband_port_rate_bytes_per_second");
  }

  @Test
  void theSitesKeysAddAndRemoveMetrics() throws Exception {
    Files.writeString(host.port(0).directory().resolve("hw_counters/cnpIgnored"), "7\n");
    cluster.configure(
        """
        host:
          additional_hw_counters: [cnpIgnored]
          exclude_counters: [symbol_error]
          exclude_hw_counters: [rx_write_requests]
          exclude_status_counters: [phys_state]
        """);

    assertThat(values())
        .containsEntry("infiniband.rdma.cnpIgnored", 7.0)
        .containsEntry("bhealth_infiniband_rdma_cnp_ignored_total", 7.0)
        .containsKeys("infiniband.port_state", "infiniband.rdma.rx_read_requests")
        .doesNotContainKeys(
            SYMBOLS, "infiniband.rdma.rx_write_requests", "infiniband.port_phys_state");

    cluster.configure("host: {exclude_devices: [mlx5_0]}");
    assertThat(values()).containsOnlyKeys("bhealth_infiniband_unanswered_reads");
  }

  @Test
  void theExporterWritesTheTextfileAndSendsEveryGauge() throws Exception {
    CounterSet all = CounterMetrics.defaults();
    for (String name : all.counters()) {
      Files.writeString(host.port(0).directory().resolve("counters/" + name), "1\n");
    }
    for (String name : all.hwCounters()) {
      Files.writeString(host.port(0).directory().resolve("hw_counters/" + name), "1\n");
    }
    SimAdapter adapter = new SimAdapter(host.port(0));
    adapter.temperature(45);
    adapter.pcieErrors(1, 1, 1);
    List<String> names =
        HostMetrics.catalogue().stream().map(Metric::datadog).filter(Objects::nonNull).toList();
    Path file = Files.createDirectory(folder.resolve("textfiles")).resolve("bhealth.prom");
    try (UdpListener agent = new UdpListener()) {
      cluster.configure(
          "metrics: {textfile: '%s', dogstatsd: '%s'}".formatted(file, agent.address()));
      new HostExporter(config(), warnings::add).export();

      assertThat(agent.receiveUntil(lines -> lines.size() >= names.size()))
          .map(line -> line.substring(0, line.indexOf(':')))
          .containsExactlyInAnyOrderElementsOf(names);
    }
    assertThat(warnings).isEmpty();
    assertThat(file).content().contains(SYMBOLS + "{device=\"mlx5_0\",port=\"1\"} 1.0\n");
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(file.getParent().toFile().list()).containsExactly("bhealth.prom");
  }

  @Test
  void aFailingTextfileIsToldOnceAndDoesNotCostDogStatsd() throws Exception {
    try (UdpListener agent = new UdpListener()) {
      cluster.configure("metrics: {textfile: gone/b.prom, dogstatsd: '" + agent.address() + "'}");
      HostExporter exporter = new HostExporter(config(), warnings::add);
      exporter.export();
      exporter.export();

      assertThat(agent.receiveUntil(lines -> !lines.isEmpty()).get(0)).startsWith("infiniband.");
    }
    assertThat(warnings).singleElement().asString().contains("gone/b.prom", "no such file");
  }

  @Test
  void theTextfilesTotalNeverFallsWhenSomeoneElseResetsBetweenSamples() throws Exception {
    Path file = folder.resolve("bhealth.prom");
    cluster.configure("metrics: {textfile: '" + file + "'}");
    HostExporter exporter = new HostExporter(config(), warnings::add);
    String five = SYMBOLS + "{device=\"mlx5_0\",port=\"1\"} 5.0\n";
    sample();
    host.port(0).raise("symbol_error", 5);
    sample();
    host.port(0).raise("symbol_error", 2);
    exporter.export();
    assertThat(file).content().contains(five);

    host.port(0).foreignReset();
    sample();
    exporter.export();
    assertThat(file).content().contains(five);
  }

  private void sample() throws Exception {
    host.advance(Duration.ofMinutes(1));
    new Sampler(config(), new ProcessRunner(), warnings::add).sample(new Occasion.Timer());
  }

  private Config config() throws ConfigException {
    return ConfigFile.read(host.configFile());
  }

  /** The known values, under each name that they have. */
  private Map<String, Double> values() throws Exception {
    Map<String, Double> values = new HashMap<>();
    for (Point point :
        new HostMetrics(config()).collect(Observer.Totals.NOW, Duration.ofMinutes(1))) {
      if (point.value() != null) {
        Metric metric = point.metric();
        values.put(
            Objects.requireNonNullElse(metric.prometheus(), metric.datadog()), point.value());
      }
    }
    return values;
  }
}
