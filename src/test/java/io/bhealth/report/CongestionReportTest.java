package io.bhealth.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.config.Endpoint;
import io.bhealth.config.Judges;
import io.bhealth.model.JobId;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.testing.DumpText;
import io.bhealth.web.Pages;
import io.bhealth.web.Urls;
import io.bhealth.web.WebServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Job 1 holds the slow receiver, and job 2's adapter waits behind it. */
class CongestionReportTest {
  @TempDir Path dir;
  private StoredCluster cluster;
  private CongestedFabric fabric;

  @BeforeEach
  void open() throws Exception {
    cluster = new StoredCluster(dir);
    fabric = new CongestedFabric(cluster);
    fabric.fabric.describe("spine1", "spine<b>");
    for (String name : List.of("n1", "n2", "n5")) {
      cluster.file(cluster.host(name).guid(fabric.fabric.guid(name)).load(0.5).sample());
    }
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @ParameterizedTest
  @CsvSource({
    "rp_cnp_handled, 5000, medium, acted on congestion notices",
    "np_ecn_marked_roce_packets, 5000, medium, received marked packets",
    "rp_cnp_handled, 3, high, waited in the tree"
  })
  void aSuffererWithNoticesMayBeAFeeder(String counter, long rise, String confidence, String reason)
      throws Exception {
    cluster.file(cluster.host("n2").raise(counter, 0).sample());
    start();
    cluster.host("n2").raise(counter, rise);
    finish();

    JsonNode part = cluster.json("job", "2").get("congestion");
    assertThat(part.get("role").asText()).isEqualTo("suffers");
    assertThat(part.get("confidence").asText()).isEqualTo(confidence);
    assertThat(part.at("/trees/0/reasons").toString()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource({"0, true", "60, false"})
  void markedPacketsInDumpsCountIfTheJobRanForMostOfTheirWindow(int minutesBefore, boolean counted)
      throws Exception {
    dumpMarks(0);
    cluster.pass(minutesBefore);
    start();
    finish();
    dumpMarks(5000);

    assertThat(
            cluster
                .json("job", "1")
                .at("/congestion/trees/0/reasons")
                .toString()
                .contains("marked packets"))
        .isEqualTo(counted);
  }

  @Test
  void aBoundedReportKeepsTheLatestWindowsAndWidestJobsAndSaysSo() {
    fabric.sweep();
    fabric.pass(true, 200);
    start();
    finish();

    CongestionReport report =
        cluster.store.read(
            tables ->
                CongestionReport.of(
                    tables,
                    Judges.ofJobs(cluster.config),
                    Instant.EPOCH,
                    new CongestionReport.Bounds(100, 1, 2)));

    assertThat(report.trees()).hasSize(1);
    assertThat(report.trees().get(0).jobs())
        .extracting(member -> member.job().id().id())
        .containsExactly(1L);
    assertThat(String.join(" ", report.caveats())).contains("1 window of 2", "leaving out 1 job");
  }

  @Test
  void thePagesShowTheTreeAndItsJobs() throws Exception {
    start();
    finish();
    try (WebServer server =
        WebServer.start(
            new Endpoint("127.0.0.1", 0),
            null,
            () -> new byte[0],
            new Pages(cluster.config, cluster.store, cluster.clock))) {
      assertThat(page(server, "/congestion"))
          .containsSubsequence(
              "Slow receiver",
              "leaf2 port 1",
              "Fed by",
              "job 1",
              "Suffering",
              "job 2",
              "spine&lt;b&gt;</a> port 2");
      assertThat(page(server, "/")).contains("Slow receiver", "leaf2 port 1");
      assertThat(page(server, "/fabric")).contains("Slow receiver", "leaf2 port 1");
      assertThat(page(server, Urls.job(new JobId(2, 0))))
          .containsIgnoringCase("suffered congestion");
      assertThat(new ObjectMapper().readTree(page(server, "/api/v1/congestion")))
          .isEqualTo(cluster.json("congestion"));
    }
  }

  private void start() {
    fabric.sweep();
    cluster.file(
        cluster.host("n1").start(1), cluster.host("n5").start(1), cluster.host("n2").start(2));
  }

  private void finish() {
    fabric.pass(true, 200).sweep();
    cluster.file(cluster.host("n1").end(1), cluster.host("n5").end(1), cluster.host("n2").end(2));
    cluster.lsfSays(1, "DONE", "one", List.of("n1", "n5"));
    cluster.lsfSays(2, "DONE", "two", List.of("n2"));
  }

  private void dumpMarks(int marked) throws IOException {
    fabric.load(
        dir,
        DumpText.section(
            "CC_HCA_STATISTICS_QUERY",
            "NodeGUID,PortGUID,portNum,clear,cnp_ignored,cnp_handled,marked_packets,cnp_sent",
            Stream.of("%1$s,%1$s,1,0,0,0,%2$d,0".formatted(fabric.fabric.guid("n5"), marked))));
  }

  private static String page(WebServer server, String path) throws IOException {
    try (InputStream body =
        URI.create("http://127.0.0.1:" + server.port() + path).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
