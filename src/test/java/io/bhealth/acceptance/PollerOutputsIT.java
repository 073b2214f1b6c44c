package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.UdpListener;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The metrics of the built poller, and of {@code metrics lsf}. */
class PollerOutputsIT {
  @TempDir Path folder;

  @Test
  void aPortInUseStopsNothingAndIsTakenOnceItIsFree() throws Exception {
    SimCluster cluster =
        new SimCluster(folder, 2)
            .configure("lsf: {hosts_interval: 5m, jobs_interval: 5m, metric_sources: [bhosts]}");
    ServerSocket occupant = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    String address = "127.0.0.1:" + occupant.getLocalPort();
    try (UdpListener agent = new UdpListener()) {
      cluster.configureManagement(
          "{web: {listen: '%s'}, metrics: {dogstatsd: '%s', interval: 300ms, tags: ['env:test']}}"
              .formatted(address, agent.address()));
      Process poller =
          new ProcessBuilder(cluster.command("poll"))
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("poller.log").toFile())
              .start();
      try {
        await(() -> log().contains("cannot listen on " + address));
        await(() -> Files.exists(cluster.spoolDir().resolve("notice")));
        assertThat(agent.receiveUntil(lines -> lines.toString().contains(".server.status:")))
            .contains("bhealth.enforcing:1|g|#env:test")
            .anyMatch(line -> line.matches("ibm_spectrum_lsf.can_connect:1\\|g\\|#.*,env:test"));

        occupant.close();
        await(() -> log().contains("serving http://" + address + "/metrics"));
        int calls = cluster.lsf().calls().size();
        for (int scrape = 0; scrape < 20; scrape++) {
          assertThat(scrape(address)).contains("\nbhealth_enforcing 1.0\n", "lsf_host=\"n02\"");
        }
        assertThat(cluster.lsf().calls().size() - calls)
            .as("LSF commands during 20 scrapes, in which an interval may have come round")
            .isLessThan(10);

        poller.destroy();
        await(() -> !poller.isAlive());
      } finally {
        occupant.close();
        poller.destroyForcibly().waitFor();
      }
    }
  }

  @Test
  void aScrapeSharesNoTurnWithThePollersWrites() throws Exception {
    SimCluster cluster =
        new SimCluster(folder, 2).configure("lsf: {hosts_interval: 1s, metric_sources: []}");
    Path file = folder.resolve("shared.db");
    cluster.configureManagement("{store: '%s', web: {listen: '127.0.0.1:0'}}".formatted(file));
    Process poller =
        new ProcessBuilder(cluster.command("poll"))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("poller.log").toFile())
            .start();
    try {
      await(() -> log().contains("/metrics"));
      String address = log().replaceFirst("(?s).*serving http://(.*?)/metrics.*", "$1");
      try (Connection other =
              DriverManager.getConnection("jdbc:sqlite:" + file + "?busy_timeout=60000");
          Statement statement = other.createStatement()) {
        statement.execute("BEGIN IMMEDIATE");
        // The poller's next write now keeps its turn for 20 s, and then logs a failure.
        for (int scrape = 0; scrape < 10; scrape++) {
          Thread.sleep(200);
          assertThat(scrape(address)).contains("\nbhealth_closed_hosts 0.0\n");
          assertThat(log()).doesNotContain("SQLITE_BUSY");
        }
      }
    } finally {
      poller.destroyForcibly().waitFor();
    }
  }

  @Test
  void metricsLsfPrintsEitherFormatAndFailsWithoutLsf() {
    SimCluster cluster =
        new SimCluster(folder, 2).configure("lsf: {cluster_name: one, metric_sources: [bhosts]}");

    assertThat(cluster.bhealth("metrics", "lsf", "--format", "datadog").ok().stdout().lines())
        .contains("ibm_spectrum_lsf.server.status:1|g|#lsf_cluster_name:one,lsf_host:n02");

    Ran away = cluster.configure("lsf: {bin_dir: nowhere}").bhealth("metrics", "lsf");
    assertThat(away.exit()).isEqualTo(1);
    assertThat(away.stdout()).contains("lsf_up{lsf_cluster_name=\"one\"} 0.0\n");
  }

  private static String scrape(String address) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address + "/metrics"))
            .timeout(Duration.ofMinutes(1))
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("poller.log"));
  }

  private void await(Callable<Boolean> condition) throws Exception {
    Wait.until(condition, this::log);
  }
}
