package io.bhealth.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.config.Endpoint;
import io.bhealth.model.Decision;
import io.bhealth.model.JobId;
import io.bhealth.store.JobFilter;
import io.bhealth.store.ListedJob;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands and pages, asked as people type. */
class TypingTest {
  private static final List<String> ONE = List.of("n1");

  @TempDir Path dir;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private StoredCluster cluster;
  private @Nullable WebServer server;

  @BeforeEach
  void open() throws Exception {
    cluster = new StoredCluster(dir);
  }

  @AfterEach
  void close() {
    if (server != null) {
      server.close();
    }
    cluster.close();
  }

  @Test
  void severalJobsAreReportedInOrderAndAnUnknownOneStopsNoOther() throws Exception {
    threeJobs();

    assertThat(cluster.text("job", "2", "1"))
        .startsWith(cluster.text("job", "2"))
        .endsWith(cluster.text("job", "1"));
    assertThat(cluster.json("job", "3,1", "Job <2>"))
        .containsExactly(
            cluster.json("job", "3"), cluster.json("job", "1"), cluster.json("job", "2"));
    StoredCluster.Output partly = cluster.bhealth("job", "404", "2", "--json");
    assertThat(partly.exit()).isEqualTo(1);
    assertThat(partly.err()).contains("job 404");
    assertThat(new ObjectMapper().readTree(partly.out())).containsExactly(cluster.json("job", "2"));
    assertThat(cluster.bhealth("job", "1", "2", "--html").exit()).isEqualTo(2);
  }

  @Test
  void untilAndQueueBoundTheJobsOfTheCommandAndTheApi() throws Exception {
    threeJobs();

    assertThat(ids(cluster.json("jobs", "--until", "08:20"))).containsExactly("2", "1");
    assertThat(ids(cluster.json("jobs", "--since", "Jan  5 08:16", "--until", "2026/01/05/08:20")))
        .containsExactly("2");
    assertThat(ids(cluster.json("jobs", "--until", "today"))).isEmpty();
    assertThat(ids(cluster.json("jobs", "--queue", "normal"))).hasSize(3);
    assertThat(ids(cluster.json("jobs", "--queue", "long"))).isEmpty();
    assertThat(ids(json("/jobs?since=08:16&until=08:20&queue=normal").get("items")))
        .containsExactly("2");
    assertThat(json("/jobs?queue=long").get("items")).isEmpty();
  }

  @Test
  void untilBoundsActionsAndAHostsHistory() throws Exception {
    for (int job = 1; job <= 3; job++) {
      cluster.run(job, ONE, () -> cluster.host("n1").raise("symbol_error", 500));
      cluster.decide("n1", Decision.Action.HOLD, "number " + job);
    }

    assertThat(
            cluster.json("actions", "--until", "08:35", "--limit", "1").findValuesAsText("reason"))
        .containsExactly("number 2");
    JsonNode host = cluster.json("host", "n1", "--until", "08:20");
    assertThat(host.get("rises")).hasSize(1);
    assertThat(host.get("actions")).hasSize(1);
    // The second had begun by then.
    assertThat(ids(host.get("jobs"))).containsExactly("1", "2");
    assertThat(host.get("since").asText()).isEqualTo("2025-12-29T08:20:00Z");
  }

  @Test
  void untilKeepsLaterEvidenceFromSuspects() throws Exception {
    for (int day = 0; day < 8; day++) {
      cluster.run(
          day + 1, List.of("n1", "n2", "n3"), () -> cluster.host("n1").raise("symbol_error", 15));
      cluster.pass(24 * 60);
    }

    assertThat(cluster.json("suspects").toString()).contains("on 8 of 8 days");
    assertThat(cluster.json("suspects", "--until", "Jan 10 12:00").toString())
        .contains("on 6 of 6 days");
    assertThat(cluster.json("suspects", "--until", "Jan 5")).isEmpty();
  }

  @Test
  void untilBoundsTheWindowsOfCongestion() throws Exception {
    ScriptedFabric fabric = new ScriptedFabric(1);
    for (int sweep = 0; sweep < 4; sweep++) {
      fabric.sweep(cluster.config, cluster.store, cluster.clock.instant());
      cluster.pass(10);
    }

    assertThat(cluster.text("congestion", "--json")).contains("08:30:00Z");
    assertThat(cluster.text("congestion", "--json", "--until", "08:25"))
        .contains("08:20:00Z")
        .doesNotContain("08:30:00Z");
  }

  @Test
  void anExemptionEndsAtTheFirstSuchTimeAfterItsStart() throws Exception {
    JsonNode made =
        cluster.json(
            "exempt", "n1", "--from", "tomorrow 06:00", "--until", "12:00", "--reason", "x");

    assertThat(made.get("until").asText()).isEqualTo("2026-01-06T12:00:00Z");
  }

  @Test
  void aGuidNamesItsHostInAnySpelling() throws Exception {
    cluster.host("n1").guid("0x0002c90300ab00c1");
    threeJobs();

    for (String guid :
        List.of(
            "0X0002C90300AB00C1",
            "0x2c90300ab00c1",
            "2c90300ab00c1",
            "0002:C903:00ab:00c1",
            "00:02:c9:03:00:ab:00:c1",
            "fe80:0000:0000:0000:0002:c903:00ab:00c1",
            "fe80::2:c903:ab:c1",
            "H-0002c90300ab00c1")) {
      assertThat(cluster.json("host", guid).get("host").asText()).as(guid).isEqualTo("n1");
    }
    String guid = "0002:c903:00AB:00c1";
    assertThat(ids(cluster.json("jobs", "--host", guid + ",n404"))).containsExactly("3", "1");
    assertThat(ids(json("/jobs?host=n404," + guid).get("items"))).containsExactly("3", "1");
    assertThat(cluster.json("hosts", "--host", guid)).hasSize(1);
    cluster.text("exempt", guid, "--for", "1h", "--reason", "x");
    assertThat(cluster.json("exempt", "--list").findValuesAsText("hosts")).containsExactly("n1");
    assertThat(cluster.bhealth("host", "0x0002c90300ab00c2").err())
        .contains("no known host has the GUID");
  }

  @Test
  void searchOpensOnlyWhatIsSurelyMeant() throws Exception {
    threeJobs();
    cluster.file(cluster.host("n01234").sample());
    ScriptedFabric fabric = new ScriptedFabric(2);
    fabric.sweep(cluster.config, cluster.store, cluster.clock.instant());
    String leaf = fabric.guid("leaf2");

    for (String typed : List.of("Job <2>", "job 2", "JOB <2> is submitted to queue <normal>.")) {
      assertThat(found(typed)).isEqualTo("/jobs/2");
    }
    for (String typed :
        List.of(
            "LEAF2",
            "leaf2/1",
            leaf.toUpperCase(Locale.ROOT),
            leaf.substring(2).replaceAll("(....)(?!$)", "$1:"))) {
      assertThat(found(typed)).as(typed).isEqualTo("/fabric?switch=" + leaf);
    }
    assertThat(found(fabric.guid("n2").toUpperCase(Locale.ROOT))).isEqualTo("/hosts/n2");
    assertThat(found("n0123")).isEqualTo("/hosts/n01234");
    assertThat(found("1234")).isEmpty();
    assertThat(get("/search?q=1234").body())
        .contains("Nothing is known of job 1234", "/hosts/n01234");
    assertThat(json("/search?q=leaf").get("switches").findValuesAsText("name"))
        .containsExactly("leaf1", "leaf2");
  }

  @Test
  void aMistakeInTheFormShowsBesideItsFieldAndTheRestIsKept() throws Exception {
    String query = "/jobs?user=ann&queue=long&since=%3Cb%3E&verdict=errors,degraded,congested";

    HttpResponse<String> page = get(query);
    assertThat(page.statusCode()).isEqualTo(400);
    assertThat(page.body())
        .contains("value=\"ann\"", "value=\"long\"", "id=\"since-mistake\"", "selected>met a fault")
        .doesNotContain("<b>", "until-mistake");
    assertThat(get("/jobs?since=1h&until=2h").body())
        .contains("id=\"until-mistake\"", "must be after");
    assertThat(get("/jobs?host=n404").body()).contains("no known host matches");
    assertThat(get("/api/v1" + query).statusCode()).isEqualTo(400);
    assertThat(get("/api/v1/jobs?since=1h&until=2h").body())
        .startsWith("{\"error\":\"until must be after");
  }

  @Test
  void anArrayIsOneRowAndSaysWhatWasDone() throws Exception {
    anArrayAmongJobs();

    assertThat(get("/jobs").body())
        .containsOnlyOnce("href=\"/jobs/8\"")
        .contains("6 elements", "1 errors, 5 ", "/jobs/8%5B2%5D")
        .doesNotContain("/jobs/8%5B1%5D");
    assertThat(json("/jobs").get("items")).hasSize(8).isEqualTo(cluster.json("jobs"));
    assertThat(get("/jobs/8").body()).contains("bhealth closed", "closed by bhealth");
    assertThat(cluster.json("job", "8").get("actions").findValuesAsText("action"))
        .containsExactly("close");
    assertThat(get("/jobs/8%5B1%5D").body()).contains("href=\"/jobs/8\"");
  }

  @Test
  void pagingCountsAnArrayOnceAndAnEarlierUseOfItsIdApart() {
    cluster.runElement(new JobId(8, 7), "n1", () -> {});
    cluster.runElement(new JobId(8, 8), "n1", () -> {});
    cluster.pass(30 * 24 * 60);
    anArrayAmongJobs();

    List<String> rows = new ArrayList<>();
    for (int offset = 0; offset < 5; offset++) {
      JobFilter one = new JobFilter(null, null, null, Set.of(), 1, offset);
      for (ListedJob row : cluster.store.read(tables -> tables.jobSummaries().folded(one))) {
        rows.add(
            row.job().id().id() + " x " + (row.elements() == null ? 1 : row.elements().size()));
      }
    }

    assertThat(rows).containsExactly("8 x 6", "10 x 1", "9 x 1", "8 x 2");
  }

  /** Jobs 1 to 3, from 08:00 to 08:45. The second meets errors on n2. */
  private void threeJobs() {
    cluster.run(1, ONE, () -> {});
    cluster.run(2, List.of("n2"), () -> cluster.host("n2").raise("symbol_error", 500));
    cluster.run(3, ONE, () -> {});
  }

  private void anArrayAmongJobs() {
    cluster.runElement(new JobId(8, 1), "n1", () -> {});
    cluster.runElement(new JobId(8, 2), "n2", () -> cluster.host("n2").raise("symbol_error", 500));
    cluster.decide("n2", Decision.Action.CLOSE, "errors");
    cluster.run(9, ONE, () -> {});
    cluster.run(10, ONE, () -> {});
    for (int index = 3; index <= 6; index++) {
      cluster.runElement(new JobId(8, index), "n1", () -> {});
    }
    cluster.judgeJobs();
  }

  private static List<String> ids(JsonNode jobs) {
    return jobs.valueStream().map(job -> job.get("job_id").asText()).toList();
  }

  private String found(String typed) throws Exception {
    return get("/search?q=" + URLEncoder.encode(typed, UTF_8))
        .headers()
        .firstValue("Location")
        .orElse("");
  }

  private JsonNode json(String path) throws Exception {
    return new ObjectMapper().readTree(get("/api/v1" + path).body());
  }

  private HttpResponse<String> get(String path) throws Exception {
    if (server == null) {
      server =
          WebServer.start(
              new Endpoint("127.0.0.1", 0),
              null,
              () -> new byte[0],
              new Pages(cluster.config, cluster.store, cluster.clock));
    }
    return http.send(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path)).build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
