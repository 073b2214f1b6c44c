package io.bhealth.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Endpoint;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Observer;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampler;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.metric.Metric;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.UdpListener;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code .count} series, as a listener gets them. Each export is a new process's. */
class CountSeriesTest {
  private static final String SYMBOLS = "infiniband.symbol_error.count";

  @TempDir Path folder;
  private SimCluster cluster;
  private SimHost host;
  private String keys = "collection_type: both";
  private final List<String> warnings = new ArrayList<>();

  @BeforeEach
  void oneHostWithOnePort() {
    cluster = new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, 1, 1, Duration.ofMinutes(20));
    cluster.configure("host: {deadline: 1m}");
    host = cluster.host("n01");
  }

  @Test
  void eachRiseIsSentOnceAndNoneIsLostToAReset() throws Exception {
    host.port(0).raise("symbol_error", 9);
    assertThat(export()).containsEntry("infiniband.symbol_error", "9|g").doesNotContainKey(SYMBOLS);

    host.port(0)
        .raise("symbol_error", 40_000)
        .raise("port_xmit_data", 25)
        .raise("packet_seq_err", 2);
    assertThat(export())
        .containsEntry("infiniband.symbol_error", "0|g")
        .containsEntry(SYMBOLS, "40000|c")
        .containsEntry("infiniband.port_xmit_data.count", "25|c")
        .containsEntry("infiniband.rdma.packet_seq_err.count", "2|c")
        .containsEntry("infiniband.port_state.count", "0|c");

    assertThat(export()).containsEntry(SYMBOLS, "0|c");
    assertThat(warnings).isEmpty();
  }

  @Test
  void countsAloneLeaveTheRateAsTheOnlyGauge() throws Exception {
    keys = "collection_type: monotonic_count, dogstatsd_values: datadog2";
    assertThat(export()).containsOnlyKeys("infiniband.port.rate");

    host.port(0).raise("port_xmit_data", 25);
    assertThat(export()).containsEntry("infiniband.port_xmit_data.count", "100|c");
  }

  @Test
  void aCounterThatWasUnreadableGivesOnlyItsRise() throws Exception {
    String name = "infiniband.rdma.packet_seq_err";
    host.port(0).set("packet_seq_err", 5000);
    export();
    host.port(0).write("hw_counters/packet_seq_err", "N/A");
    assertThat(export()).doesNotContainKeys(name, name + ".count");

    host.port(0).set("packet_seq_err", 5003);
    assertThat(export()).containsEntry(name + ".count", "3|c");
    host.port(0).set("packet_seq_err", 1);
    assertThat(export()).as("after a fall").doesNotContainKey(name + ".count");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reboot", "pause", "damage"})
  void withoutARecentTotalThereIsNoBurst(String event) throws Exception {
    export();
    switch (event) {
      case "reboot" -> host.reboot();
      case "pause" -> host.advance(Duration.ofHours(3));
      default -> Files.writeString(stateFile("dogstatsd-totals"), "\0?");
    }
    host.port(0).raise("port_xmit_data", 1_000_000);

    assertThat(export().keySet()).noneMatch(name -> name.endsWith(".count"));
    assertThat(export()).containsEntry("infiniband.port_xmit_data.count", "0|c");
  }

  @Test
  void printingTakesNoRiseAway() throws Exception {
    export();
    host.port(0).raise("symbol_error", 4);

    assertThat(
            DogStatsdText.lines(
                new HostMetrics(config()).collect(Observer.Totals.NOW, Duration.ofMinutes(1)),
                config().metrics()))
        .anyMatch(line -> line.startsWith(SYMBOLS + ":4|c|#"));
    assertThat(export()).containsEntry(SYMBOLS, "4|c");
  }

  @Test
  void aRiseWaitsWhileAnotherSenderIsAtWork() throws Exception {
    export();
    host.port(0).raise("symbol_error", 4);
    try (FileChannel other =
        FileChannel.open(stateFile("dogstatsd-totals.lock"), StandardOpenOption.WRITE)) {
      other.lock();
      assertThat(export()).doesNotContainKey(SYMBOLS);
    }

    assertThat(export()).containsEntry(SYMBOLS, "4|c");
  }

  @Test
  void totalsThatCannotBeKeptCostOnlyTheCounts() throws Exception {
    Files.createDirectories(stateFile("dogstatsd-totals"));

    assertThat(export()).containsKey("infiniband.symbol_error");
    assertThat(warnings).singleElement().asString().contains(".count series are not sent");
  }

  /** Samples and exports, and returns each name's value and type. */
  private Map<String, String> export() throws Exception {
    try (UdpListener agent = new UdpListener()) {
      cluster.configure("metrics: {dogstatsd: '%s', %s}".formatted(agent.address(), keys));
      host.advance(Duration.ofMinutes(1));
      new Sampler(config(), new ProcessRunner(), warnings::add).sample(new Occasion.Timer());
      new HostExporter(config(), warnings::add).export();
      // Loopback keeps the order, so this marks the end.
      new DogStatsd(new Endpoint("127.0.0.1", agent.port()), List.of())
          .send(List.of(Metric.gauge("end", "end", 1, "").at(Map.of(), 1.0)));
      return agent.receiveUntil(lines -> lines.contains("end:1|g")).stream()
          .filter(line -> line.startsWith("infiniband."))
          .map(line -> line.substring(0, line.indexOf("|#")).split(":", 2))
          .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }
  }

  private Path stateFile(String name) throws ConfigException {
    return config().host().stateDir().resolve(name);
  }

  private Config config() throws ConfigException {
    return ConfigFile.read(host.configFile());
  }

  @Test
  void theRiseThatSaturatesACounterIsSentOnce() throws Exception {
    cluster.configure("host: {deadline: 1m, reset: never}");
    host.port(0).set("symbol_error", 3).set("link_downed", 250);
    export();
    host.port(0).set("symbol_error", 65_535).set("link_downed", 255);
    assertThat(export())
        .containsEntry(SYMBOLS, "65532|c")
        .containsEntry("infiniband.link_downed.count", "5|c");
    assertThat(export()).doesNotContainKey(SYMBOLS);

    host.port(0).set("symbol_error", 2);
    assertThat(export()).as("cleared by someone else").containsEntry(SYMBOLS, "2|c");
  }

  @Test
  void aCounterThatWasUnreadableForHoursGivesNoBurstAndIsForgotten() throws Exception {
    String name = "infiniband.rdma.packet_seq_err.count";
    export();
    host.port(0).write("hw_counters/packet_seq_err", "N/A");
    for (int turn = 0; turn < 2; turn++) {
      host.advance(Duration.ofMinutes(90));
      assertThat(export()).containsEntry(SYMBOLS, "0|c");
    }
    assertThat(stateFile("dogstatsd-totals")).content().doesNotContain("packet_seq_err");

    host.port(0).set("packet_seq_err", 5000);
    assertThat(export()).doesNotContainKey(name);
    assertThat(export()).containsEntry(name, "0|c");
  }

  @Test
  void beforeAnythingIsSentPrintingShowsEverySeriesThatWillBe() throws Exception {
    cluster.configure("metrics: {%s}".formatted(keys));
    List<String> printed =
        DogStatsdText.lines(
                new HostMetrics(config()).collect(Observer.Totals.NOW, Duration.ofMinutes(1)),
                config().metrics())
            .filter(line -> line.startsWith("infiniband."))
            .map(line -> line.substring(0, line.indexOf(':')))
            .toList();

    export();
    assertThat(printed).contains(SYMBOLS).containsExactlyInAnyOrderElementsOf(export().keySet());
  }
}
