package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.config.Endpoint;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.CableId;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.store.Store;
import io.bhealth.testing.InMemory;
import io.bhealth.testing.Integration;
import io.bhealth.testing.Jdbc;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What {@code report} makes of cables, of expired history and of bad input, and the pages that look
 * back.
 */
@Integration
class PeriodTest {
  private static final String MARKUP = "=1+1 <b id='x'>";
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final MemoryLsf lsf = new MemoryLsf();
  private final ScriptedFabric fabric = new ScriptedFabric(2);
  private PollerRig rig;

  @BeforeEach
  void start(@TempDir(factory = InMemory.class) Path dir) throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 0, "mode: enforce\n");
    IntStream.rangeClosed(1, 160).forEach(n -> lsf.listed.add("n" + n));
    poll(hosts(1, 8).map(host -> host.sample()).toArray(Sample[]::new));
    rig.pass(10);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void theWorstCablesHaveBothEndsAndStayText() throws Exception {
    fabric.describe("leaf1", MARKUP);
    sweep();
    poll(rig.host("n5").sample());
    rig.pass(1);
    poll(withCable(rig.host("n5").raise("symbol_error", 500).sample(), "MT2049VS01234"));
    rig.pass(10);
    fabric.set("leaf1", 7, "symbol_error", 900).set("spine1", 1, "symbol_error", 40);
    sweep();
    rig.pass(110);

    JsonNode cables = rig.json("report").get("cables");
    assertThat(cables.findValuesAsText("name"))
        .containsExactly("n5 mlx5_0/1 to leaf2 port 1", MARKUP + " port 7 to spine1 port 1");
    assertThat(cables.at("/0/serial").asText()).isEqualTo("MT2049VS01234");
    assertThat(cables.at("/0/host_hours").asDouble()).isEqualTo(2);
    assertThat(cables.at("/1/serial").isNull()).isTrue();
    assertThat(cables.at("/1/worst_finding/message").asText()).contains("900");
    assertThat(rig.text("report", 0))
        .contains("MT2049VS01234", "Still closed at the end: n5 (2 h).");
    assertThat(rig.text("report --csv", 0))
        .startsWith("section,item,measure,value,from,to,note\nclosed,all,not_on_record,,")
        .contains("\nclosed,physical-errors,host_hours,2,", "cables,'" + MARKUP);
    assertThat(rig.text("report --html", 0))
        .contains("<svg", "&lt;b id=", "Content-Security-Policy")
        .doesNotContain("<b id", "<a ", "href=\"/", "<script", "<form");
    try (WebServer server = serve()) {
      assertThat(json(server, "/report")).isEqualTo(rig.json("report"));
      assertThat(get(server, "/report").body())
          .contains(
              "href=\"/hosts/n5\"",
              "href=\"/fabric?switch=" + fabric.guid("spine1"),
              "Counted ",
              "&lt;b id=")
          .doesNotContain("<b id");
    }
  }

  @Test
  void whatHasExpiredStaysUnknownUnderALongerRetention() throws Exception {
    rig.configure("mode: enforce\nretention: {detail: 3d, jobs: 3d, findings: 5d}\n");
    poll(rig.host("n1").link(ScriptedHost.HALF).sample());
    passDays(8);
    lsf.comments.remove("n1");
    poll(rig.host("n1").link(ScriptedHost.FULL).sample());
    passDays(2);
    rig.configure("retention: {jobs: 90d}\n");
    poll();

    assertThat(rig.actions()).containsExactly("open n1");
    JsonNode report = rig.json("report");
    assertThat(report.at("/closed/whole_period").asBoolean(true)).isFalse();
    assertThat(report.at("/closed/host_hours").asDouble()).isEqualTo(3 * 24);
    assertThat(report.at("/closed/by_cause/unknown/closures").asInt()).isOne();
    assertThat(report.at("/repairs/count").asInt()).isOne();
    assertThat(report.at("/repairs/median_hours").isNull()).isTrue();
    assertThat(report.at("/jobs/from").asText())
        .isEqualTo(rig.clock.instant().minus(Duration.ofDays(3)).toString());
    JsonNode change = rig.json("report --since 2d").get("change");
    assertThat(change.at("/closed_host_hours/before").asDouble()).isEqualTo(48);
    assertThat(change.at("/all_jobs/before").isNull()).isTrue();
    assertThat(rig.text("report", 0)).contains("retention.findings", "retention.jobs");
  }

  @Test
  void anEndThatAnOlderPollerLetExpireIsUnknown() throws Exception {
    poll(rig.host("n1").link(ScriptedHost.HALF).sample());
    rig.pass(60);
    lsf.comments.put("n1", "new DIMMs");
    poll();
    passDays(9);
    String store = rig.config.store();
    Jdbc.run(
        Store.isUrl(store) ? store : "jdbc:sqlite:" + store,
        "UPDATE decision SET ended = NULL, ending = NULL");
    poll();

    JsonNode closed = rig.json("report --since 10d").get("closed");
    assertThat(closed.get("end_unknown").asInt()).isOne();
    assertThat(closed.get("closures").asInt()).isZero();
    assertThat(closed.get("host_hours").isNull()).isTrue();
    JsonNode series = rig.json("report --since 9d").get("series");
    assertThat(series.at("/0/closed_host_hours").isNull()).isTrue();
    assertThat(series.at("/0/whole_period").asBoolean(true)).isFalse();
    assertThat(series.at("/8/closed_host_hours").isNumber()).isTrue();
    assertThat(rig.text("report --since 10d", 0))
        .contains("The end of 1 closure", "Closed by bhealth: unknown");
    poll(rig.host("n2").link(ScriptedHost.HALF).sample());
    rig.pass(1);
    assertThat(rig.text("report --since 9d --html", 0)).contains("<rect class=\"gap\"");
    passDays(8);
    assertThat(rig.json("report").get("caveats")).isEmpty();
  }

  @Test
  void aDamagedRowCostsOnlyItself() throws Exception {
    sweep();
    poll(rig.host("n1").start(1));
    rig.pass(10);
    poll(rig.host("n1").end(1));
    fabric.set("leaf1", 7, "symbol_error", 900).set("leaf2", 8, "symbol_error", 800);
    sweep();
    rig.pass(1);
    String store = rig.config.store();
    String url = Store.isUrl(store) ? store : "jdbc:sqlite:" + store;
    Jdbc.run(url, "UPDATE job SET hosts = '{'");
    Jdbc.run(url, "UPDATE cable_step SET body = '{' WHERE body LIKE '%leaf1%'");

    JsonNode report = rig.json("report");

    assertThat(report.at("/jobs/all/slots_unknown").asInt()).isOne();
    assertThat(report.get("cables").findValuesAsText("name"))
        .containsExactly("leaf2 port 8 to spine2 port 2");
  }

  @Test
  void theJobsAndSweepsOfTheHoursBeforeTheFirstPollCount(
      @TempDir(factory = InMemory.class) Path dir) throws Exception {
    rig.close();
    rig = new PollerRig(dir, Dialect.IBM, 0, "");
    Sample start = rig.host("n1").start(1);
    rig.pass(30);
    Sample end = rig.host("n1").end(1);
    ScriptedFabric.store(
        rig.store, fabric.read(rig.clock.instant()), fabric.forwarding(), null, null);
    rig.pass(10);
    fabric.set("leaf1", 7, "symbol_error", 900);
    ScriptedFabric.store(
        rig.store, fabric.read(rig.clock.instant()), fabric.forwarding(), null, null);
    rig.pass(10);
    poll(start, end);
    sweep();
    rig.pass(1);

    JsonNode report = rig.json("report");

    assertThat(report.at("/jobs/all/jobs").asInt()).isOne();
    assertThat(report.get("cables").findValuesAsText("name"))
        .containsExactly("leaf1 port 7 to spine1 port 1");
  }

  @Test
  void theFirstMinutesHaveABarAndFiguresThatCanBeRead() throws Exception {
    poll(rig.host("n1").link(ScriptedHost.HALF).sample());
    rig.clock.advance(Duration.ofSeconds(30));

    assertThat(rig.text("report", 0)).contains("<0.01 host-hours in 1 closure");
    assertThat(rig.text("report --html", 0)).contains("class=\"bar\" x=\"98.65%\" width=\"1.20%\"");
  }

  @Test
  void aMistakeGetsASentence() throws Exception {
    assertThat(rig.text("report --since 1d --until 2d", 2))
        .contains("--until must be after the start");
    assertThat(rig.text("report --since 2999-01-01", 2)).contains("in the past");
    assertThat(rig.text("report --until soon", 2)).contains("--until", "soon");
    assertThat(rig.text("report --json --html", 2)).contains("choose one");
    assertThat(rig.json("report --until 2999-01-01")).isEqualTo(rig.json("report"));
    assertThat(rig.text("report --since 36000d --html", 0)).contains("unknown");
    try (WebServer server = serve()) {
      for (String path :
          List.of(
              "/report?since=1d&until=2d",
              "/api/v1/report?until=soon",
              "/suspects?since=soon",
              "/incidents?page=0")) {
        assertThat(get(server, path).statusCode()).as(path).isEqualTo(400);
      }
    }
  }

  @Test
  void theSuspectsAndIncidentsPagesAgreeWithTheCommands() throws Exception {
    sweep();
    for (int day = 1; day <= 6; day++) {
      passDays(1);
      poll(rig.host("n1").sample());
      sweep();
      rig.pass(10);
      fabric.set("leaf1", 7, "symbol_error", 40L * day);
      poll(rig.host("n1").raise("symbol_error", 40).sample());
      sweep();
    }
    poll(hosts(5, 8).map(ScriptedHost::sample).toArray(Sample[]::new));
    poll(hosts(5, 8).map(host -> host.start(1)).toArray(Sample[]::new));
    rig.pass(1);
    poll(hosts(5, 8).map(host -> host.link(ScriptedHost.DOWN).end(1)).toArray(Sample[]::new));
    rig.pass(1);
    assertThat(rig.json("report").get("cables").findValuesAsText("name"))
        .noneMatch(name -> name.matches("n[5-8] .*"));
    JsonNode ticket = rig.json("ticket n5");
    assertThat(ticket.get("summary").asText()).startsWith("FAIL: n5 is part of incident 1: ");
    assertThat(ticket.get("advice").toString())
        .contains("the one cause")
        .doesNotContain("check the cable");

    try (WebServer server = serve()) {
      assertThat(json(server, "/incidents").get("items"))
          .hasSize(1)
          .isEqualTo(rig.json("incidents"));
      assertThat(get(server, "/incidents").body())
          .contains(
              "goes on", "href=\"/hosts/n8\"", "href=\"/fabric?switch=" + fabric.guid("leaf2"));
      assertThat(json(server, "/incidents?until=1d").get("items")).isEmpty();
      assertThat(get(server, "/incidents?until=1d").body())
          .contains("No incident is on record for this period.");
      assertThat(json(server, "/suspects?until=1d").get("items"))
          .isEqualTo(rig.json("suspects --until 1d"));
      JsonNode suspects = json(server, "/suspects");
      assertThat(suspects.get("items")).hasSize(2).isEqualTo(rig.json("suspects"));
      rig.pass(5);
      assertThat(json(server, "/suspects")).isEqualTo(suspects);
      assertThat(get(server, "/suspects").body())
          .contains(
              "Counted 5 min ago",
              "href=\"/hosts/n1\"",
              "href=\"/fabric?switch=" + fabric.guid("spine1"));

      rig.text("note n1 INC1", 0);
      rig.text("note spine1/1 INC2", 0);
      assertThat(json(server, "/suspects").get("items"))
          .extracting(one -> one.get("kind").asText() + " " + one.at("/remarks/0/text").asText())
          .containsExactlyInAnyOrder("host INC1", "cable INC2");
      assertThat(get(server, "/suspects").body()).contains("INC1", "INC2");
      assertThat(rig.text("suspects", 0)).contains("INC1", "INC2");
    }
  }

  private Stream<ScriptedHost> hosts(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(n -> rig.host("n" + n).guid(fabric.guid("n" + n)));
  }

  private static Sample withCable(Sample sample, String serial) {
    PortSample port = sample.ports().get(0);
    PortStatus status =
        port.status()
            .with(
                port.status()
                    .traits()
                    .withCable(new CableId("Mellanox", "MCP1650-H002E26", serial)));
    return new Sample(
        sample.host(),
        sample.epoch(),
        sample.sequence(),
        sample.at(),
        null,
        List.of(new PortSample(status, port.odometer())),
        sample.rises(),
        sample.openRuns(),
        null);
  }

  private void poll(Sample... samples) {
    rig.poll(lsf, samples);
  }

  private void sweep() {
    rig.sweep(fabric);
    poll();
  }

  private void passDays(int days) {
    for (int day = 0; day < days; day++) {
      rig.pass(24 * 60);
      poll();
    }
  }

  private WebServer serve() throws IOException {
    return WebServer.start(
        new Endpoint("127.0.0.1", 0),
        null,
        () -> new byte[0],
        new Pages(rig.config, rig.store, rig.clock));
  }

  private static JsonNode json(WebServer server, String path) throws Exception {
    return new ObjectMapper().readTree(get(server, "/api/v1" + path).body());
  }

  private static HttpResponse<String> get(WebServer server, String path) throws Exception {
    return CLIENT.send(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
            .timeout(Duration.ofMinutes(1))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
