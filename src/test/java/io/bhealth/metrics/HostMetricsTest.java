package io.bhealth.metrics;

import static java.util.stream.Collectors.toSet;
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
import java.util.Set;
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
    cluster =
        new SimCluster(
            folder.resolve("two"), SimCluster.BUILT, Dialect.IBM, 1, 2, Duration.ofHours(1));
    host = cluster.host("n01");
    cluster.configure("host: {deadline: 1m, " + SimHost.KERNEL_LOG + "}");
    giveEverySourceSomethingToTell();
    CounterSet all = CounterMetrics.defaults();
    for (String name : all.counters()) {
      Files.writeString(host.port(0).directory().resolve("counters/" + name), "1\n");
    }
    for (String name : all.hwCounters()) {
      Files.writeString(host.port(0).directory().resolve("hw_counters/" + name), "1\n");
    }
    sample();
    List<String> names =
        HostMetrics.catalogue().stream().map(Metric::datadog).filter(Objects::nonNull).toList();
    Path file = Files.createDirectory(folder.resolve("textfiles")).resolve("bhealth.prom");
    try (UdpListener agent = new UdpListener()) {
      cluster.configure(
          "metrics: {textfile: '%s', dogstatsd: '%s'}".formatted(file, agent.address()));
      new HostExporter(config(), warnings::add).export();

      assertThat(namesIn(agent.receiveUntil(lines -> namesIn(lines).size() >= names.size())))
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

  private static Set<String> namesIn(List<String> lines) {
    return lines.stream().map(line -> line.substring(0, line.indexOf(':'))).collect(toSet());
  }

  private void giveEverySourceSomethingToTell() throws Exception {
    SimAdapter adapter = new SimAdapter(host.port(0));
    adapter.temperature(45);
    adapter.pcieErrors(1, 1, 1);
    host.install("mlxlink").install("ethtool").port(1).roce();
    host.log("a line");
    for (int quarter = 0; quarter < 4; quarter++) {
      host.advance(Duration.ofMinutes(15));
      if (quarter == 3) {
        logEveryEvent();
      }
      Sampler sampler = new Sampler(config(), new ProcessRunner(), warnings::add);
      sampler.programs().sample(new Occasion.Timer(), sampler::sample);
    }
  }

  private void logEveryEvent() {
    host.loseKernelRecords(3);
    """
    device's health compromised
    command 0x34 timed out
    High temperature on sensors
    TX timeout detected
    Detected insufficient power on the PCIe slot (27W)
    Port module event: module 0, Cable unplugged
    PCIe Bus Error: severity=Uncorrected (Fatal)
    PCIe Bus Error: severity=Corrected"""
        .lines()
        .forEach(message -> host.logDriver(0, message));
    for (int xid : List.of(79, 13, 63)) {
      host.log("NVRM: Xid (PCI:0000:01:00): " + xid + ", pid=1");
    }
    host.log("mce: Uncorrected hardware memory error in user-access at 1000");
    host.log("Out of memory: Killed process 7 (solver) total-vm:1kB");
    host.log(
        "oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),task_memcg=/system.slice/rsyslog.service,task=rsyslogd,pid=8,uid=0");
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
