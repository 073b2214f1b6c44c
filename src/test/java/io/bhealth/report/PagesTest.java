package io.bhealth.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.config.Endpoint;
import io.bhealth.model.Decision;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.poller.Retention;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages and the API, on 16 hosts with one of each kind of trouble, and markup for names. */
class PagesTest {
  private static final String MARKUP = "\"><b id='x'>\u202e&";
  private static final String ESCAPED = "&lt;b id='x'&gt;?&amp;";
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static ScriptedFabric swept;

  private static StoredCluster cluster;
  static WebServer server;

  @BeforeAll
  static void fill(@TempDir Path dir) throws Exception {
    swept = new ScriptedFabric(4);
    cluster = troubled(dir, swept);
    server = serve(cluster);
  }

  /** Sixteen hosts, of which n1 is closed and n2 held, and a bad link between switches. */
  static StoredCluster troubled(Path dir, ScriptedFabric swept) throws Exception {
    StoredCluster cluster = new StoredCluster(dir);
    List<String> names = IntStream.rangeClosed(1, 16).mapToObj(n -> "n" + n).toList();
    cluster.each(names, ScriptedHost::sample);
    swept.describe("spine2", "spine" + MARKUP);
    sweep(cluster, swept);
    cluster.pass(180);
    cluster.run(1, names.subList(8, 12), () -> {});
    sweep(cluster, swept);
    cluster.run(
        2,
        names.subList(0, 4),
        () -> {
          cluster.host("n1").raise("symbol_error", 500);
          cluster.host("n2").link(ScriptedHost.HALF);
          cluster.host("n3").raise("symbol_error", 300);
          cluster.host("n4").raise("symbol_error", 20);
        });
    JobId job = new JobId(2, 0);
    cluster.store.update(
        tables ->
            tables
                .jobs()
                .answer(
                    tables.jobs().uses(job).get(0),
                    new LsfJob(
                        job,
                        "user" + MARKUP,
                        "queue" + MARKUP,
                        "job" + MARKUP,
                        "DONE",
                        Map.of("n1", 1)),
                    cluster.clock.instant()));
    cluster.each(names.subList(0, 15), ScriptedHost::sample);
    swept
        .set("leaf1", 8, "symbol_error", 900)
        .set("leaf3", 7, "port_xmit_discards", 5000)
        .set("leaf2", 1, "symbol_error", 15);
    sweep(cluster, swept);
    cluster.judgeJobs();
    cluster.lsfLists("ok", names.toArray(String[]::new));
    cluster.decide("n1", Decision.Action.CLOSE, "mlx5_0/1 symbol_error 500 in 15 min - job 2");
    cluster.decide("n2", Decision.Action.HOLD, "the cap is reached");
    return cluster;
  }

  @AfterAll
  static void stop() {
    server.close();
    cluster.close();
  }

  @Test
  void theOverviewPutsEachHostInOneGroup() throws Exception {
    JsonNode overview = json("/overview");
    Map.of("closed", "n1", "held", "n2", "failing", "n3", "silent", "n16")
        .forEach(
            (group, host) ->
                assertThat(column(overview.at("/hosts/" + group), "host")).containsExactly(host));
    assertThat(column(overview.at("/hosts/warning"), "host")).containsExactly("n4", "n5");
    assertThat(overview.at("/hosts/ok/total").asInt()).isEqualTo(10);
    assertThat(column(overview.get("switch_links"), "kind"))
        .containsExactly("physical-errors", "congestion");
    assertThat(overview.get("jobs").valueStream().map(job -> job.get("job_id").asInt()))
        .containsExactly(2);
    assertThat(page("/"))
        .contains(
            "href=\"/hosts/n16\"",
            "href=\"/jobs/2\"",
            "held open: the cap is reached",
            "leaf1 port 8");
  }

  @Test
  void aHostShowsItsClosureWithItsEvidenceAndTheJob() throws Exception {
    String page = page("/hosts/N1");
    assertThat(
            page.substring(page.indexOf("id=\"decisions\""), page.indexOf("id=\"verifications\"")))
        .contains(">close<", "symbol_error", "% load", "href=\"/jobs/2\"");
    assertThat(json("/hosts/n1")).isEqualTo(cluster.json("host", "n1"));
    assertThat(json("/hosts").get("items")).isEqualTo(cluster.json("hosts"));
    assertThat(json("/jobs").get("items")).isEqualTo(cluster.json("jobs"));
  }

  @Test
  void aBadLinkCountsAtBothItsSwitches() throws Exception {
    JsonNode switches = json("/fabric").get("switches");
    assertThat(column(switches, "name"))
        .containsExactly("leaf1", "spine" + MARKUP, "leaf2", "leaf3", "spine1", "leaf4");
    assertThat(column(switches, "health"))
        .containsExactly("fail", "fail", "warn", "warn", "warn", "ok");
    assertThat(column(json("/fabric?switch=LEAF2").get("findings"), "host")).containsExactly("n5");
  }

  @Test
  void whatWasNeverSeenOrHasGoneStaleIsSaidSo(@TempDir Path dir) throws Exception {
    try (StoredCluster fresh = new StoredCluster(dir);
        WebServer own = serve(fresh)) {
      assertThat(get(own, "/").body())
          .contains("LSF has never answered", "has not been swept", "No host has sent")
          .doesNotContain("No host shows a fault");
      assertThat(get(own, "/fabric").body()).contains("has not been swept");
      ScriptedFabric fabric = new ScriptedFabric(1);
      sweep(fresh, fabric);
      assertThat(get(own, "/fabric").body())
          .contains("It is the first", ">unknown<")
          .doesNotContain(">ok<");
      fresh.lsfLists("ok");
      fresh.pass(10);
      sweep(fresh, fabric);
      assertThat(get(own, "/fabric").body()).contains(">ok<").doesNotContain(">unknown<");
      fresh.pass(25 * 60);
      assertThat(get(own, "/").body())
          .contains("last heard from LSF 25 h", "the last sweep was 25 h ago");
    }
  }

  @Test
  void markupStaysText() throws Exception {
    String typed = URLEncoder.encode(MARKUP.replace("\u202e", "?"), UTF_8).replace("+", "%20");
    for (String path :
        List.of(
            "/",
            "/jobs",
            "/hosts/n1",
            "/fabric",
            "/fabric?switch=leaf1",
            "/fabric?switch=" + swept.guid("spine2"),
            "/search?q=" + typed,
            "/hosts/" + typed)) {
      HttpResponse<String> answer = get(server, path);
      assertThat(answer.body()).as(path).contains(ESCAPED).doesNotContain("<b id", "\u202e");
      assertThat(answer.headers().firstValue("Content-Security-Policy").orElseThrow())
          .startsWith("default-src 'none'")
          .doesNotContain("unsafe");
    }
    for (String path :
        List.of("/jobs?user=", "/jobs?host=", "/hosts?name=", "/hosts?limit=1&other=")) {
      assertThat(page(path + typed)).as(path).doesNotContain("<b id");
    }
  }

  @Test
  void followingNextGivesEveryItemOnceAndKeepsTheFilter() throws Exception {
    assertThat(all("/hosts?group=ok&limit=3", "host"))
        .containsExactlyElementsOf(IntStream.rangeClosed(6, 15).mapToObj(n -> "n" + n).toList());
    assertThat(all("/jobs?limit=1", "job_id")).containsExactly("2", "1");
    assertThat(all("/jobs?host=N9&user=user1&since=1h", "job_id")).containsExactly("1");
    assertThat(all("/jobs?host=gone,n%5B9-9%5D&user=user1&since=1h", "job_id"))
        .containsExactly("1");
    assertThat(all("/jobs?host=n%5B", "job_id")).isEmpty();
    assertThat(page("/hosts?limit=5&page=2"))
        .contains("6 to 10 of 16", "limit=5&amp;page=1", "limit=5&amp;page=3");
  }

  @Test
  void aSearchLeadsStraightToItsOnlyMatch() throws Exception {
    for (var pair :
        Map.of("+2+", "/jobs/2", "N1", "/hosts/n1", "user1", "/jobs?user=user1").entrySet()) {
      String location =
          get(server, "/search?q=" + pair.getKey()).headers().firstValue("Location").orElse("");
      assertThat(location).isEqualTo(pair.getValue());
    }
    assertThat(json("/search?q=n").at("/hosts/total").asInt()).isEqualTo(16);
    assertThat(page("/search?q=999")).contains("Nothing is known");
  }

  @Test
  void aBadRequestIsRefusedWithItsReason() throws Exception {
    for (String query :
        List.of(
            "page=0",
            "page=99999999999",
            "limit=1001",
            "verdict=good",
            "since=soon",
            "user=%00",
            "user=" + "x".repeat(201))) {
      HttpResponse<String> answer = get(server, "/api/v1/jobs?" + query);
      assertThat(answer.statusCode()).as(query).isEqualTo(400);
      assertThat(answer.body())
          .startsWith("{\"error\":\"" + query.substring(0, query.indexOf('=')) + " must be");
    }
    for (String path : List.of("/hosts/n99", "/fabric?switch=none", "/other", "/assets/none.css")) {
      assertThat(get(server, path).statusCode()).as(path).isEqualTo(404);
    }
    assertThat(get(server, "/api/v1/other").body()).startsWith("{\"error\":");
    assertThat(send(request(server, "/").POST(HttpRequest.BodyPublishers.noBody())).statusCode())
        .isEqualTo(405);
    // These end their connection, and the client retries only a GET on one that has just ended.
    assertThat(get(server, "/search?q=" + "x".repeat(9000)).statusCode()).isEqualTo(414);
    assertThat(
            send(request(server, "/").method("GET", HttpRequest.BodyPublishers.ofString("x")))
                .statusCode())
        .isEqualTo(413);
  }

  @Test
  void aJobWhoseDetailHasExpiredKeepsItsVerdict(@TempDir Path dir) throws Exception {
    try (StoredCluster old = new StoredCluster(dir);
        WebServer site = serve(old)) {
      old.run(7, List.of("n1"), () -> {});
      for (int day = 0; day < 10; day++) {
        new Retention(old.config.retention(), old.store, old.clock).trim();
        old.pass(24 * 60);
      }

      assertThat(old.text("job", "7")).contains("clean, detail expired");
      assertThat(get(site, "/jobs/7").statusCode()).isEqualTo(410);
      assertThat(get(site, "/jobs/7").body()).contains("clean, detail expired");
      assertThat(new ObjectMapper().readTree(get(site, "/api/v1/jobs/7").body()))
          .isEqualTo(old.json("job", "7"));
    }
  }

  private static void sweep(StoredCluster into, ScriptedFabric fabric) {
    fabric.sweep(into.config, into.store, into.clock.instant());
  }

  static WebServer serve(StoredCluster stored) throws IOException {
    return WebServer.start(
        new Endpoint("127.0.0.1", 0),
        null,
        () -> new byte[0],
        new Pages(stored.config, stored.store, stored.clock));
  }

  private static List<String> all(String first, String field) throws Exception {
    JsonNode slice = json(first);
    List<String> values = new ArrayList<>(column(slice, field));
    if (!slice.get("next").isNull()) {
      values.addAll(all(slice.get("next").asText().substring("/api/v1".length()), field));
    }
    return values;
  }

  private static List<String> column(JsonNode slice, String field) {
    return slice.get("items").valueStream().map(item -> item.get(field).asText()).toList();
  }

  private static JsonNode json(String path) throws Exception {
    return new ObjectMapper().readTree(page("/api/v1" + path));
  }

  private static String page(String path) throws Exception {
    HttpResponse<String> answer = get(server, path);
    assertThat(answer.statusCode()).as(path).isEqualTo(200);
    return answer.body();
  }

  private static HttpResponse<String> get(WebServer from, String path) throws Exception {
    return send(request(from, path));
  }

  private static HttpRequest.Builder request(WebServer to, String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + to.port() + path))
        .timeout(Duration.ofMinutes(1));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
