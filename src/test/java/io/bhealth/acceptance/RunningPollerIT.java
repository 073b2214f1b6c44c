package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code poll} as a service. */
class RunningPollerIT {

  @TempDir Path folder;
  private Process poller;

  @AfterEach
  void stopPoller() throws InterruptedException {
    poller.destroyForcibly().waitFor();
  }

  @Test
  void closesAHostWhenItsRecordArrivesAndKeepsASecondPollerOut() throws Exception {
    Path told = folder.resolve("told.json");
    // With intervals longer than this test's patience, only the record can bring the closure about.
    SimCluster cluster =
        new SimCluster(folder, 2)
            .configure("lsf: {hosts_interval: 5m, jobs_interval: 5m}")
            .configure("notify: {command: [tee, '" + told + "']}");
    cluster.start("4711", "n01", "n02");
    poller =
        new ProcessBuilder(cluster.command("poll"))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("poller.log").toFile())
            .start();
    await(() -> Files.exists(cluster.spoolDir().resolve("notice")));

    Ran second = cluster.bhealth("poll", "--once");
    assertThat(second.exit()).isEqualTo(1);
    assertThat(second.stderr()).contains("poller");

    cluster.advance(Duration.ofMinutes(15), 0.4);
    cluster.host("n02").port(0).raise("symbol_error", 500);
    cluster.host("n02").sample();
    await(() -> told.toFile().length() > 0);

    assertThat(cluster.closedHosts()).containsExactly("n02");
    Fields decision = Json.read(Files.readAllBytes(told));
    assertThat(decision.text("action") + " " + decision.text("host")).isEqualTo("close n02");
    assertThat(cluster.query("job", "4711").get("verdict").asText())
        .as("while it runs")
        .isEqualTo("errors");

    poller.destroy();
    await(() -> !poller.isAlive());
    cluster.poll();
    assertThat(cluster.changesAsked()).hasSize(1);
  }

  private void await(Callable<Boolean> condition) throws Exception {
    Wait.until(condition, () -> Files.readString(folder.resolve("poller.log")));
  }
}
