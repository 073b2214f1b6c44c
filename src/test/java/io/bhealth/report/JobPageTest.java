package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.config.Endpoint;
import io.bhealth.model.JobId;
import io.bhealth.testing.Browser;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The job page and its JSON, from a real server, and as a file. */
class JobPageTest {
  private static final String MARKUP =
      "</script><img src=x onerror=\"document.title='run'\">'&amp;<!--";

  @TempDir Path dir;
  private final HttpClient http = HttpClient.newHttpClient();
  private StoredCluster cluster;
  private WebServer server;

  @BeforeEach
  void serve() throws Exception {
    cluster = new StoredCluster(dir);
    server =
        WebServer.start(
            new Endpoint("127.0.0.1", 0),
            null,
            () -> new byte[0],
            new Pages(cluster.config, cluster.store, cluster.clock));
  }

  @AfterEach
  void stop() {
    server.close();
    cluster.close();
  }

  @Test
  void theTimelineHasEachRiseInItsWindowAndNothingWhereNothingWasMeasured() throws Exception {
    ScriptedHost host = cluster.host("n001").load(0.5);
    cluster.file(host.start(1));
    cluster.pass(30);
    cluster.file(host.sample());
    cluster.pass(30);
    cluster.file(host.raise("symbol_error", 600).load(0.25).end(1));

    JsonNode timeline = json("/api/v1/jobs/1/timeline");

    assertThat(timeline.get("step_seconds").asInt()).isEqualTo(60);
    assertThat(stretches(timeline.at("/errors/physical")))
        .containsExactly("30 x null", "30 x 0.00", "30 x 20.00", "30 x null");
    assertThat(stretches(timeline.get("mean_load")))
        .containsExactly("30 x null", "30 x 0.50", "30 x 0.25", "30 x null");
  }

  /** With 500 hosts there are so many rises that they are summed. */
  @ParameterizedTest
  @ValueSource(ints = {1, 500})
  void errorsThatWentOnPastTheChartsEndAreNoZero(int count) throws Exception {
    List<String> hosts = StoredCluster.names(count);
    cluster.each(hosts, host -> host.start(1));
    for (int minute = 1; minute <= 4; minute++) {
      cluster.pass(1);
      cluster.each(hosts, host -> host.raise("symbol_error", 120).sample());
    }
    cluster.pass(1);
    cluster.each(hosts, host -> host.raise("symbol_error", 120).end(1));
    cluster.pass(5);
    cluster.each(hosts, host -> host.raise("symbol_error", 500).sample());
    cluster.pass(5);
    cluster.each(hosts, host -> host.raise("symbol_error", 9_000).sample());

    JsonNode errors = json("/api/v1/jobs/1/timeline").at("/errors/physical");

    // In steps of 5 s: 600 errors in the job's 60, and 500 in the next 60, of which 30 are drawn.
    assertThat(stretches(errors))
        .containsExactly(
            "30 x null",
            String.format(Locale.ROOT, "60 x %.2f", count * 600 / 60.0),
            String.format(Locale.ROOT, "30 x %.2f", count * 500 / 60.0));
    assertThat(get("/jobs/1").body()).contains(errors.toString());
  }

  @Test
  void aRebootLeavesAGap() throws Exception {
    ScriptedHost host = cluster.host("n001").load(0.5);
    cluster.file(host.start(1));
    cluster.pass(60);
    cluster.file(host.end(1));
    cluster.pass(10);
    cluster.file(host.rebootDiskless().sample());
    cluster.pass(40);
    cluster.file(host.sample());

    assertThat(stretches(json("/api/v1/jobs/1/timeline").at("/errors/physical")))
        .containsExactly("30 x null", "60 x 0.00", "10 x null", "20 x 0.00");
  }

  @Test
  void veryManyRisesAreAllCounted() throws Exception {
    List<String> hosts = StoredCluster.names(70);
    cluster.each(hosts, host -> host.start(1));
    for (int minute = 0; minute < 30; minute++) {
      cluster.pass(1);
      cluster.each(hosts, host -> host.raise("symbol_error", 3).sample());
    }

    JsonNode timeline = json("/api/v1/jobs/1/timeline");

    double sum = 0;
    for (JsonNode step : timeline.at("/errors/physical")) {
      sum += step.asDouble();
    }
    assertThat(sum).isCloseTo(70 * 30 * 3, within(0.01));
    assertThat(timeline.get("traced_hosts")).hasSize(8);
    assertThat(timeline.get("running").asBoolean()).isTrue();
  }

  @Test
  void neighboursAndLinkChangesAreThoseOfItsOwnHosts() throws Exception {
    List<String> hosts = StoredCluster.names(2);
    cluster.run(1, hosts, () -> {});
    cluster.run(2, hosts, () -> {});
    cluster.run(
        3,
        hosts,
        () -> {
          cluster.runElement(
              new JobId(4, 7), "n002", () -> cluster.host("n002").link(ScriptedHost.HALF));
          cluster.runElement(
              new JobId(9, 0), "other", () -> cluster.host("other").link(ScriptedHost.HALF));
        });
    cluster.run(5, List.of("n001"), () -> {});
    cluster.run(6, List.of("n001"), () -> {});

    JsonNode timeline = json("/api/v1/jobs/3/timeline");

    assertThat(timeline.get("neighbours"))
        .extracting(
            job ->
                job.get("job_id")
                    + " "
                    + job.get("relation").asText()
                    + " "
                    + job.get("common_hosts"))
        .containsExactly("2 before 2", "4 sharing 1", "5 after 1");
    assertThat(timeline.get("link_changes"))
        .extracting(change -> change.get("host").asText() + " " + change.at("/to/width").asText())
        .containsExactly("n002 2X");
  }

  @Test
  void servesArraysElementsAndEarlierRuns() throws Exception {
    cluster.runElement(new JobId(8, 1), "n001", () -> {});
    cluster.runElement(
        new JobId(8, 2), "n002", () -> cluster.host("n002").raise("symbol_error", 500));
    cluster.run(9, List.of("n003"), () -> cluster.host("n003").raise("symbol_error", 500));
    cluster.pass(600);
    cluster.run(9, List.of("n004"), () -> {});

    assertThat(get("/jobs/8").body())
        .containsSubsequence("Array 8", "Elements", "/jobs/8%5B2%5D", "/jobs/8%5B1%5D");
    assertThat(get("/jobs/8%5B2%5D").body()).contains("Job 8[2]", "symbol_error");
    assertThat(get("/jobs/9").body())
        .contains("/hosts/n004", "/jobs/9?run=2")
        .doesNotContain("/hosts/n003");
    assertThat(get("/jobs/9?run=2").body())
        .contains("an earlier run", "/hosts/n003")
        .doesNotContain("/hosts/n004");
    assertThat(json("/api/v1/jobs/8")).isEqualTo(cluster.json("job", "8"));
    assertThat(json("/api/v1/jobs/9")).isEqualTo(cluster.json("job", "9"));
    assertThat(cluster.text("job", "8", "--html")).contains("8[2]").doesNotContain("<a href");
  }

  @Test
  void refusesWhatDoesNotExist() throws Exception {
    cluster.run(1, List.of("n001"), () -> {});

    for (String path : List.of("/jobs/2", "/jobs/1?run=2", "/api/v1/jobs/2/timeline")) {
      assertThat(get(path).statusCode()).as(path).isEqualTo(404);
    }
    for (String path :
        List.of("/jobs/x", "/jobs/1?run=0", "/jobs/1?page=99999999999", "/api/v1/jobs/-1")) {
      assertThat(get(path).statusCode()).as(path).isEqualTo(400);
    }
    assertThat(cluster.bhealth("job", "1", "--html", "--json").exit()).isEqualTo(2);
  }

  @Test
  @Integration
  void inABrowserTheWorstHostLeadsChartsAreDrawnAndMarkupStaysText() throws Exception {
    List<String> hosts = StoredCluster.names(60);
    cluster.run(1, hosts, () -> {});
    cluster.lsfSays(1, "DONE", MARKUP, hosts);
    cluster.run(2, hosts, () -> cluster.host("n057").raise("symbol_error", 500));
    cluster.lsfSays(2, "DONE", MARKUP, hosts);
    Path file = Files.writeString(dir.resolve("job.html"), cluster.text("job", "2", "--html"));

    try (Browser browser = new Browser(dir.resolve("browser"))) {
      browser.open(url("/jobs/2"));
      assertDrawnAsText(browser);
      assertThat(browser.texts(".ports th[scope=row]")).hasSize(50).startsWith("n057", "n001");
      browser.open(url("/jobs/2?page=2"));
      assertThat(browser.texts(".ports th[scope=row]")).hasSize(10).endsWith("n060");
      browser.follow("a.bar");
      assertThat(browser.texts("h1")).containsExactly("Job 1 clean");

      server.close();
      browser.open(file.toUri().toString());
      assertDrawnAsText(browser);
      assertThat(browser.texts(".ports th[scope=row]")).hasSize(60);
      assertThat(browser.texts("a[href], form, [src]")).isEmpty();
      assertThat(browser.run("return performance.getEntriesByType('resource')")).isEmpty();

      browser.turnDark();
      assertThat(browser.pixels(0, "--bad")).isGreaterThan(200);
      assertThat(foldsOpenAfter(browser, "beforeprint")).containsOnly(true);
      assertThat(foldsOpenAfter(browser, "afterprint")).contains(false);
    }
  }

  private static List<Boolean> foldsOpenAfter(Browser browser, String event) {
    return browser
        .run(
            "dispatchEvent(new Event(arguments[0])); return [...document.querySelectorAll('details')].map(fold => fold.open)",
            event)
        .valueStream()
        .map(JsonNode::asBoolean)
        .toList();
  }

  private static void assertDrawnAsText(Browser browser) {
    assertThat(browser.texts("#name")).containsExactly(MARKUP);
    assertThat(browser.texts("img")).isEmpty();
    assertThat(browser.texts("title")).containsExactly("Job 2 · bhealth");
    assertThat(browser.texts(".bar")).containsExactly("2: this job", "1: before, clean");
    assertThat(browser.pixels(0, "--bad")).isGreaterThan(200);
    assertThat(browser.pixels(1, "--link")).isGreaterThan(200);
    assertThat(browser.console()).isEmpty();
  }

  /** A series as its runs of equal values. */
  private static List<String> stretches(JsonNode series) {
    List<String> values = new ArrayList<>();
    series.forEach(
        value ->
            values.add(
                value.isNull() ? "null" : String.format(Locale.ROOT, "%.2f", value.asDouble())));
    List<String> stretches = new ArrayList<>();
    int first = 0;
    for (int i = 1; i <= values.size(); i++) {
      if (i == values.size() || !values.get(i).equals(values.get(first))) {
        stretches.add((i - first) + " x " + values.get(first));
        first = i;
      }
    }
    return stretches;
  }

  private JsonNode json(String path) throws Exception {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return new ObjectMapper().readTree(response.body());
  }

  private HttpResponse<String> get(String path) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url(path))).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private String url(String path) {
    return "http://127.0.0.1:" + server.port() + path;
  }
}
