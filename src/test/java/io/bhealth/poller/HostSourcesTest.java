package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.Endpoint;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.lsf.Dialect;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.model.CableFault;
import io.bhealth.model.CableId;
import io.bhealth.model.Catalogue;
import io.bhealth.model.PortName;
import io.bhealth.model.TracePoint;
import io.bhealth.sim.SimCable;
import io.bhealth.store.HostMerge;
import io.bhealth.testing.Integration;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

/** What a host's report, its page and {@code suspects} make of its readings and events. */
@Integration
class HostSourcesTest extends OnSimulatedHosts {
  private static final String HUNG = "device's health compromised - reached miss count";
  private static final String SLOT = "Detected insufficient power on the PCIe slot (27W).";

  @Test
  void readingsHaveTheirWindowAndAgeAndTextStaysText() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    hosts.get("n1").install("mlxlink").port(0).cable().serial("<b>x</b>");
    hosts.get("n1").log("booted");
    quarters(2, 0);
    hosts.get("n1").loseKernelRecords(40);
    hosts.get("n1").logDriver(0, SLOT);
    minutes(3, 0);

    assertThat(text("host n1"))
        .contains(
            "Read 3 min ago, over 15 min: raw_ber 4e-9, effective_ber 0",
            "Read 3 min ago: module_temperature 55 C, module_voltage 3.25 V",
            "Kernel log: LOGGED",
            "kernel_log_gap",
            "mlx5_0/1 slot_power");
    JsonNode host = rig.json("host n1");
    JsonNode rate = host.at("/ports/0/readings/0");
    assertThat(rate.get("value").asDouble()).isCloseTo(4e-9, Offset.offset(1e-11));
    assertThat(rate.get("window_seconds").asInt()).isEqualTo(900);
    assertThat(rate.get("age_seconds").asInt()).isEqualTo(180);
    assertThat(host.get("kernel_events").findValuesAsText("signal"))
        .containsExactlyInAnyOrder("kernel_log_gap", "slot_power");
    assertThat(page("n1"))
        .contains(
            "serial &lt;b&gt;x", "4e-9<small>3 min ago</small><small>over 15 min", "kernel_log_gap")
        .doesNotContain("<b>x");

    assertThat(text("host n2")).doesNotContain("Cable", "Read ", "Kernel log");
    assertThat(page("n2")).doesNotContain("Cables and", "<svg", "Kernel log");
  }

  @Test
  void chartsOutlastTheSamplesAndShowGapsLimitsAndSwaps() throws Exception {
    limits = "retention: {detail: 3d, jobs: 3d, findings: 12d}";
    cluster(Dialect.IBM, 1, 1);
    SimCable cable = hosts.get("n1").install("mlxlink").port(0).cable();
    quarters(2, 0);
    cable.ber(4e-7, 0).celsius(61);
    quarters(1, 0);
    cable.ber(4e-9, 0).celsius(55).serial("MT88");
    quarters(1, 0);
    days(5, day -> {});

    List<TracePoint> heat = points(Catalogue.MODULE_TEMPERATURE);
    assertThat(heat).hasSize(6);
    TracePoint first = heat.get(0);
    assertThat(List.of(first.low(), first.mean(), first.high())).containsExactly(55.0, 56.5, 61.0);
    assertThat(Duration.between(first.first(), first.last())).hasMinutes(45);
    String page = page("n1");
    assertThat(page)
        .contains(
            "raw_ber 4e-9 to 4e-7; warns at 1e-6",
            "module_temperature 55 to 61 C; alarm under -10 C; alarm over 80 C",
            "another cable: Acme OSFP-400G, serial MT88");
    Matcher line = Pattern.compile("d=\"([^\"]*)\"><title>module_temperature<").matcher(page);
    assertThat(line.find()).isTrue();
    assertThat(line.group(1).chars().filter(letter -> letter == 'M')).as("stretches").hasSize(6);

    days(10, day -> {});
    assertThat(points(Catalogue.MODULE_TEMPERATURE)).allMatch(point -> point.high() == 55);
  }

  @Test
  void suspectsRankBadOutlyingAndWorseningCablesAndFaultyAdapters() throws Exception {
    cluster(Dialect.IBM, 8, 1);
    hosts.values().forEach(host -> host.install("mlxlink"));
    // Another kind of link, so that it is no peer.
    port("n1", 0).link(200, 4).cable().ber(3e-6, 0);
    port("n2", 0).cable().ber(9e-7, 0);
    hosts.values().forEach(host -> host.logDriver(0, SLOT));
    days(
        10,
        day -> {
          port("n3", 0).cable().ber(1e-10 * Math.pow(1.9, day), 0);
          port("n4", 0).cable().rxDbm(2.5 - 0.4 * day);
          port("n5", 0).cable().celsius(day < 5 ? 55 : 85);
          port("n7", 0).cable().ber(day == 6 ? 1e-5 : 4e-9, 0);
          hosts.values().forEach(host -> host.logDriver(0, SLOT));
        });
    hosts.get("n6").logDriver(0, HUNG);
    minutes(1, 0);

    assertThat(
            rig.json("suspects")
                .valueStream()
                .map(one -> one.get("name").asText() + one.get("signs")))
        .startsWith("n1[\"at-limit\"]")
        .containsExactlyInAnyOrder(
            "n1[\"at-limit\"]",
            "n2[\"outlying\"]",
            "n3[\"worsening\"]",
            "n4[\"worsening\"]",
            "n5[\"at-limit\"]",
            "n6[\"at-limit\"]");
    assertThat(text("suspects"))
        .contains(
            "module_rx_power went steadily from 2.1 dBm to -0.7 dBm over 10 days measured",
            "module_temperature reached a limit on 5 days",
            "adapter_fault reached a limit on 1 day",
            "raw_ber was 9e-7 on the median of its last 7 days measured, against a median of 4e-9");
  }

  @Test
  void thePollersMetricsCountTheFindings() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    hosts.get("n1").install("mlxlink").port(0).cable().ber(2e-5, 0).celsius(85);
    quarters(2, 0);
    hosts.get("n2").logDriver(0, HUNG);
    hosts.get("n2").logDriver(0, SLOT);
    minutes(1, 0);
    CommandTimes commands = new CommandTimes(new ProcessRunner(), rig.clock);
    assertThat(new OwnMetrics(rig.config, rig.store, rig.spool, commands, rig.clock).collect())
        .filteredOn(
            point -> point.metric().prometheus().equals("bhealth_findings") && point.value() > 0)
        .map(point -> point.tags().get("kind"))
        .containsExactlyInAnyOrder(
            "signal-degraded", "module-alarm", "adapter-fault", "adapter-warning");
  }

  @Test
  void tracesAndCablesFaultsFollowAMerge() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    SimCable cable = hosts.get("n2").install("mlxlink").port(0).cable().ber(2e-5, 0);
    quarters(3, 0);
    rig.store.update(
        tables ->
            HostMerge.merge(
                tables,
                tables.hosts().find("n2").orElseThrow(),
                tables.hosts().find("n1").orElseThrow(),
                false));

    assertThat(points(Catalogue.RAW_BER)).hasSize(2);
    CableId id = new CableId("Acme", "OSFP-400G", cable.serial());
    assertThat(rig.store.<List<CableFault>>read(tables -> tables.cableFaults().of(id)))
        .map(CableFault::host)
        .containsExactly("n1");
  }

  /** Each with one reading. */
  private void days(int count, IntConsumer before) throws Exception {
    for (int day = 0; day < count; day++) {
      before.accept(day);
      pass(Duration.ofDays(1).minusMinutes(1), 0);
      minutes(1, 0);
    }
  }

  private List<TracePoint> points(String signal) {
    return rig.store.read(
        tables ->
            tables
                .traces()
                .since(
                    tables.hosts().find("n1").flatMap(tables.samples()::newestOf).orElseThrow(),
                    Instant.EPOCH)
                .get(new PortName("mlx5_0", 1))
                .get(signal));
  }

  private String page(String host) throws Exception {
    try (WebServer server =
        WebServer.start(
            new Endpoint("127.0.0.1", 0),
            null,
            () -> new byte[0],
            new Pages(rig.config, rig.store, rig.clock))) {
      URI address = URI.create("http://127.0.0.1:" + server.port() + "/hosts/" + host);
      HttpResponse<String> answer =
          HttpClient.newHttpClient()
              .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
      assertThat(answer.statusCode()).isEqualTo(200);
      return answer.body();
    }
  }
}
