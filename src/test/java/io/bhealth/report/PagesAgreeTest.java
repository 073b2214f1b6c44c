package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.closing.Closure;
import io.bhealth.config.Endpoint;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Decision;
import io.bhealth.model.Observation;
import io.bhealth.model.Sample;
import io.bhealth.poller.SweepExaminer;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pages, text and JSON claim no more than was measured, and agree with each other. */
class PagesAgreeTest {
  private static final List<String> HOSTS =
      IntStream.rangeClosed(1, 8).mapToObj(n -> "n" + n).toList();

  private final HttpClient http = HttpClient.newHttpClient();
  private final ScriptedFabric fabric = new ScriptedFabric(2);
  private StoredCluster cluster;
  private WebServer server;

  @BeforeEach
  void serve(@TempDir Path dir) throws Exception {
    cluster = new StoredCluster(dir);
    server =
        WebServer.start(
            new Endpoint("127.0.0.1", 0),
            null,
            () -> new byte[0],
            new Pages(cluster.config, cluster.store, cluster.clock));
    sweepAfter(0);
  }

  @AfterEach
  void stop() {
    server.close();
    cluster.close();
  }

  @Test
  void withOneSweepErrorsAndCongestionAreUnknown() throws Exception {
    for (String path : List.of("/", "/fabric")) {
      assertThat(words(path))
          .contains("Congestion trees unknown: it takes two sweeps")
          .doesNotContain("none found");
    }
    assertThat(words("/")).contains("errors and congestion are unknown until the second sweep");
    assertThat(words("/fabric")).contains("leaf1 unknown 6 of 6 unknown unknown");
    assertThat(words("/fabric?switch=leaf1")).contains("Bad or congested links unknown");
    assertThat(json("/overview").get("congestion_measured").asText()).isEqualTo("none");
    assertThat(json("/overview").get("compared_with").isNull()).isTrue();
    assertThat(json("/fabric").get("congestion_measured").asText()).isEqualTo("none");
    assertThat(switchOf("leaf1").get("congested").isNull()).isTrue();
    assertThat(text("congestion")).contains("Congestion is unknown");
    assertThat(List.of(text("host", "n1"), words("/hosts/n1")))
        .allSatisfy(
            said ->
                assertThat(said)
                    .contains(
                        "is the first and so shows no errors", "unknown until the second sweep"));
  }

  @Test
  void noCongestionIsSaidWithItsWindowAndLoadAndOnlyWhileSweepsGoOn() throws Exception {
    sweepAfter(10);

    assertThat(words("/"))
        .containsPattern("Congestion trees none found in 1 window, .*, on an idle fabric ·");
    assertThat(words("/fabric")).contains("Bad or congested links none found");
    assertThat(json("/overview").get("congestion_measured").asText()).isEqualTo("whole");
    assertThat(switchOf("leaf1").get("congested").toString()).isEqualTo("0");

    cluster.pass(61);

    assertThat(words("/")).contains("Congestion trees unknown");
    assertThat(json("/overview").get("congestion_measured").asText()).isEqualTo("none");
  }

  @Test
  void aHostBehindASwitchOutOfReachIsUnknownUntilItIsReadAgain() throws Exception {
    sweepAfter(10);
    sweepAfter(10, "leaf2", "n5", "n6", "n7", "n8");

    assertThat(List.of(text("host", "n5"), words("/hosts/n5")))
        .allSatisfy(
            said ->
                assertThat(said)
                    .contains(
                        "UNKNOWN: n5 is not fully measured",
                        "the last sweep did not reach this switch port",
                        "`bhealth sweep diff` says what the sweep missed",
                        "none in what the sweeps could read")
                    .containsPattern(
                        "Only the host end: the sweep of .* could not read leaf2 port 1\\.")
                    .doesNotContain("doctor"));
    assertThat(cluster.json("host", "n5").at("/cables/0/switch_end_read").toString())
        .isEqualTo("false");
    assertThat(cluster.json("host", "n1").at("/cables/0/switch_end_read").toString())
        .isEqualTo("true");
    assertThat(json("/hosts?group=unmeasured").get("items"))
        .extracting(host -> host.get("host").asText())
        .containsExactly("n5", "n6", "n7", "n8");
    assertThat(words("/"))
        .contains("could not reach switch leaf2", "part of the fabric is unknown")
        .doesNotContain("No host shows a fault");
    assertThat(words("/fabric")).contains("leaf2 unknown not reached unknown unknown");
    assertThat(words("/fabric?switch=leaf2"))
        .contains("the rest is unknown", "did not reach the switch");
    assertThat(switchOf("leaf2").get("ports_up").isNull()).isTrue();
    assertThat(json("/fabric").get("congestion_measured").asText()).isEqualTo("partial");

    sweepAfter(10);

    assertThat(text("host", "n5")).contains("OK: n5", "The host end, and the switch end up to");
  }

  @Test
  void aPinnedSwitchEndIsUnknownUntilSweepsHaveStoppedForADay() throws Exception {
    fabric.set("leaf1", 2, "symbol_error", 65_535);
    sweepAfter(10);
    sweepAfter(25 * 60);

    assertThat(text("host", "n2")).contains("UNKNOWN: n2", "saturated or not read");

    cluster.pass(25 * 60);
    cluster.each(HOSTS, ScriptedHost::sample);

    assertThat(text("host", "n2")).contains("OK: n2", "Only the host end");
  }

  @Test
  void aSwitchIsNotOkWhileAHostFailsOrIsClosedForItsCable() throws Exception {
    cluster.run(1, List.of("n2"), () -> cluster.host("n2").raise("symbol_error", 500));
    sweepAfter(0);
    cluster.decide("n2", Decision.Action.CLOSE, "symbol_error 500");

    assertThat(switchOf("leaf1").get("health").asText()).isEqualTo("fail");
    assertThat(switchOf("leaf2").get("health").asText()).isEqualTo("ok");
    assertThat(json("/fabric?switch=leaf1").at("/findings/items"))
        .extracting(
            one -> one.get("end").asText() + " " + one.get("switch_port") + " " + one.get("amount"))
        .containsExactly("host 2 500");
    assertThat(words("/fabric?switch=leaf1"))
        .contains("leaf1 fail", "fail n2 mlx5_0/1 to leaf1 port 2 physical-errors");

    sweepAfter(48 * 60);

    assertThat(json("/hosts/n2").get("findings")).isEmpty();
    assertThat(switchOf("leaf1").get("health").asText()).isEqualTo("warn");
    assertThat(words("/fabric")).contains("n2 is still closed for this");

    cluster.decide("n2", Decision.Action.OPEN, "opened by a person");
    cluster.store.update(
        tables -> tables.hosts().changeStanding("n2", standing -> standing.with(Closure.NONE)));

    assertThat(switchOf("leaf1").get("health").asText()).isEqualTo("ok");
  }

  @Test
  void aPoorSignalIsOnItsCableAndItsHostAmongTheWarnings() throws Exception {
    cluster.pass(1);
    cluster.each(
        List.of("n2"),
        host -> {
          Sample sample = host.sample();
          return sample.withObservations(
              List.of(
                  Observation.rate(
                      Catalogue.RAW_BER,
                      ScriptedHost.PORT,
                      sample.at(),
                      2e-5,
                      Duration.ofMinutes(15))));
        });
    assertThat(words("/fabric?switch=leaf1"))
        .contains("warn n2 mlx5_0/1 to leaf1 port 2 signal-degraded");
    assertThat(json("/hosts?group=warning").get("items"))
        .extracting(host -> host.get("host").asText())
        .containsExactly("n2");
  }

  @Test
  void aSwitchIsToldOnceOfALinkAndNeverOfDamageFromElsewhere() throws Exception {
    cluster.host("n1").link(ScriptedHost.HALF);
    fabric.link("leaf1", 1, ScriptedHost.HALF);
    cluster.host("n5").raise("port_rcv_remote_physical_errors", 5_000);
    sweepAfter(10);

    assertThat(json("/hosts/n5").get("findings")).isNotEmpty();
    assertThat(json("/fabric").at("/findings/items"))
        .extracting(one -> one.get("host").asText() + " " + one.get("kind").asText())
        .containsExactly("n1 link-degraded");
  }

  @Test
  void aHostSaysWhenLsfsStateIsStale() throws Exception {
    assertThat(json("/hosts/n1").get("caveats")).isEmpty();

    cluster.pass(120);
    cluster.each(HOSTS, ScriptedHost::sample);

    assertThat(
            List.of(
                text("host", "n1"),
                words("/hosts/n1"),
                cluster.json("host", "n1").at("/caveats/0").asText()))
        .allSatisfy(said -> assertThat(said).contains("the poller last heard from LSF 2 h ago"));
  }

  @Test
  void eachCountOnTheOverviewIsTheLengthOfTheListThatItOpens() throws Exception {
    cluster.run(1, List.of("n1"), () -> cluster.host("n1").raise("symbol_error", 500));
    cluster.pass(25 * 60);
    cluster.run(2, List.of("n2"), () -> cluster.host("n2").raise("symbol_error", 500));
    cluster.run(3, List.of("n3"), () -> {});
    cluster.file(cluster.host("n4").start(4), cluster.host("n5").start(5));
    cluster.host("n4").raise("symbol_error", 500);
    fabric.set("leaf1", 8, "symbol_error", 900).link("leaf2", 4, ScriptedHost.HALF);
    sweepAfter(10);
    cluster.judgeJobs();

    Map<String, Integer> counts = new HashMap<>();
    String page = get("/").replace("&amp;", "&");
    Matcher link =
        Pattern.compile("href=\"(/\\w+\\?[^\"#]*)[^>]*>\\s*(?:<b>)?(\\d+)").matcher(page);
    while (link.find()) {
      counts.put(link.group(1), Integer.valueOf(link.group(2)));
    }

    assertThat(counts)
        .containsEntry("/jobs?since=1h&verdict=errors", 2)
        .containsEntry("/fabric?links=between-switches", 1)
        .containsKey("/hosts?group=failing");
    for (Map.Entry<String, Integer> count : counts.entrySet()) {
      JsonNode list = json(count.getKey());
      assertThat((list.has("findings") ? list.get("findings") : list).get("items"))
          .as(count.getKey())
          .hasSize(count.getValue());
    }
    assertThat(json("/overview").at("/verdicts_last_hour/errors").asInt()).isEqualTo(1);
    assertThat(json("/overview").at("/verdicts_running/errors").asInt()).isEqualTo(1);
    Matcher all = Pattern.compile("href=\"([^\"]*)\">see all<").matcher(page);
    assertThat(all.find()).isTrue();
    assertThat(json(all.group(1)).get("items")).isEqualTo(json("/overview").get("jobs"));
  }

  /** Every host reports, LSF answers, and the poller sweeps. */
  private void sweepAfter(int minutes, String... silent) {
    cluster.pass(minutes);
    cluster.each(HOSTS, ScriptedHost::sample);
    cluster.lsfLists("ok");
    ScriptedFabric.store(
        cluster.store,
        fabric.read(cluster.clock.instant(), silent),
        fabric.forwarding(),
        null,
        null);
    new SweepExaminer(cluster.config, cluster.store).examineNew();
  }

  private JsonNode switchOf(String name) throws Exception {
    return json("/fabric?switch=" + name).get("switch");
  }

  private String text(String... arguments) {
    return cluster.text(arguments).replaceAll("\\s+", " ");
  }

  private String words(String path) throws Exception {
    return get(path).replaceAll("</?code>", "`").replaceAll("<[^>]*>", " ").replaceAll("\\s+", " ");
  }

  private JsonNode json(String path) throws Exception {
    return new ObjectMapper().readTree(get("/api/v1" + path));
  }

  private String get(String path) throws Exception {
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path)).build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(path).isEqualTo(200);
    return answer.body();
  }
}
