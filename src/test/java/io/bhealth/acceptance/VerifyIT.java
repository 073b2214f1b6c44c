package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.Ibsim;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyIT {
  @TempDir Path dir;
  private SimCluster cluster;
  private SimHost host;

  private void cluster(int hosts) {
    cluster =
        new SimCluster(
            dir.resolve("cluster"),
            SimCluster.BUILT,
            Dialect.IBM,
            hosts,
            1,
            Duration.ofMinutes(45));
    host = cluster.host("n%02d".formatted(hosts));
  }

  private List<String> command(Path installation, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                installation.resolve("bin/bhealth").toString(),
                "--config",
                host.configFile().toString(),
                "verify"));
    command.addAll(List.of(arguments));
    return command;
  }

  private Ran verify(String note, double load, Runnable meanwhile, String... options)
      throws Exception {
    return host.verify(
        load,
        meanwhile,
        Stream.concat(Stream.of("--note", note), Stream.of(options)).toArray(String[]::new));
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    for (int i = 0; i < 1200 && !condition.getAsBoolean(); i++) {
      Thread.sleep(50);
    }
    assertThat(condition.getAsBoolean()).isTrue();
  }

  private static boolean isRunning(Path pidFile) {
    try {
      return !Files.readString(Path.of("/proc", Files.readString(pidFile).strip(), "stat"))
          .contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }

  private void sweep() {
    cluster.bhealth("sweep").ok();
  }

  @Test
  void closeRepairVerifyReopen() throws Exception {
    Requires.that(Ibsim.isInstalled(), "ibsim is not installed");
    cluster(2);
    try (Ibsim fabric = Ibsim.start(dir.resolve("fabric"), new FatTree(2, 2, 1)).serve(cluster)) {
      cluster.sample();
      sweep();
      fabric.set("leaf01", 2, "SymbolErrorCounter", 500);
      sweep();
      cluster.poll();
      assertThat(cluster.closedHosts()).containsExactly("n02");

      Ran idle = verify("nothing yet", 0, () -> {});
      assertThat(idle.exit()).as(idle.toString()).isEqualTo(3);
      assertThat(idle.stdout()).startsWith("NOT PROVEN").contains("mlx5_0/1 was idle");
      sweep();
      cluster.poll();
      assertThat(cluster.closedHosts()).containsExactly("n02");

      verify("reseated", 0.9, () -> fabric.set("leaf01", 2, "SymbolErrorCounter", 503)).ok();
      sweep();
      cluster.poll();
      assertThat(cluster.closedHosts()).containsExactly("n02");

      fabric.set("leaf01", 2, "SymbolErrorCounter", 700).set("leaf01", 2, "LinkDownedCounter", 1);
      sweep();
      assertThat(verify("new cable", 0.9, () -> {}).ok().stdout())
          .startsWith("PASSED")
          .contains("a sweep is awaited");
      cluster.poll();
      assertThat(cluster.closedHosts()).containsExactly("n02");
      assertThat(cluster.bhealth("host", "n02").ok().stdout())
          .containsPattern("nothing yet +10 min +mlx5_0/1 +idle +none +passed +not proven\n")
          .containsPattern("reseated +10 min +mlx5_0/1 +90% +none +failed +failed\n")
          .containsPattern(
              "new cable +10 min +mlx5_0/1 +90% +none +awaiting sweep +awaiting sweep\n")
          .contains("leaf01 port 2: symbol_error +3", "A sweep is awaited");
      sweep();
      cluster.poll();
      cluster.poll();
      assertThat(cluster.closedHosts()).isEmpty();
      assertThat(cluster.changesAsked()).hasSize(2);
      assertThat(cluster.query("host", "n02").get("verifications"))
          .map(attempt -> attempt.get("result").asText())
          .containsExactly("not-proven", "failed", "passed");
      assertThat(cluster.query("jobs")).isEmpty();
    }
  }

  @Test
  void aRunningPollerSweepsForItAndReopensAtOnce() throws Exception {
    Requires.that(Ibsim.isInstalled(), "ibsim is not installed");
    cluster(2);
    // With intervals longer than this test, only the verification can bring a sweep or an opening.
    cluster.configure("{sweep: {interval: 1h}, lsf: {hosts_interval: 5m}}");
    try (Ibsim fabric = Ibsim.start(dir.resolve("fabric"), new FatTree(2, 2, 1)).serve(cluster)) {
      cluster.sample();
      sweep();
      fabric.set("leaf01", 2, "SymbolErrorCounter", 500);
      sweep();
      Process poller =
          new ProcessBuilder(cluster.command("poll"))
              .redirectErrorStream(true)
              .redirectOutput(dir.resolve("poller.log").toFile())
              .start();
      try {
        await(() -> cluster.closedHosts().contains("n02"));
        verify("new cable", 0.9, () -> {}).ok();
        await(() -> cluster.closedHosts().isEmpty());
      } finally {
        poller.destroyForcibly().waitFor();
      }
      assertThat(cluster.query("host", "n02").at("/verifications/0/switch_end/result").asText())
          .isEqualTo("passed");
    }
  }

  /** Ten minutes in which only one port carries a load. */
  private Ran verifyPort(int port, double load, String... options) throws Exception {
    Ran ran =
        verify("new cable", 0, () -> host.port(port).carry(Duration.ofMinutes(10), load), options);
    cluster.poll();
    return ran;
  }

  @Test
  void thePortsThatFailedHaveToPassUnderARealLoad() throws Exception {
    cluster =
        new SimCluster(
            dir.resolve("cluster"), SimCluster.BUILT, Dialect.IBM, 1, 3, Duration.ofMinutes(45));
    host = cluster.host("n01");
    host.sample();
    host.advance(Duration.ofMinutes(1));
    host.port(1).raise("symbol_error", 500);
    host.port(2).raise("symbol_error", 500);
    host.sample();
    cluster.poll();

    Ran elsewhere = cluster.bhealth("verify", "n01");
    assertThat(elsewhere.exit()).isEqualTo(2);
    assertThat(elsewhere.stderr())
        .contains("On n01, run", "verify --port mlx5_1/1 --", "the same for mlx5_2/1");
    assertThat(host.bhealth("verify", "--port", "mlx5_7", "--", "true").stderr())
        .contains("has no port 'mlx5_7'");

    Ran light = verifyPort(1, 0.0016, "--port", "mlx5_1/1");
    assertThat(light.exit()).isEqualTo(3);
    assertThat(light.stdout()).contains("0.16% of its rate", "verify.min_load");
    verifyPort(0, 0.96, "--port", "mlx5_0").ok();
    verifyPort(1, 0.96, "--port", "mlx5_1/1").ok();
    assertThat(cluster.closedHosts()).containsExactly("n01");
    JsonNode closed = cluster.query("host", "n01");
    assertThat(closed.get("stays_closed_because").asText()).startsWith("mlx5_2/1 has not passed");
    assertThat(closed.get("verifications")).hasSize(3);

    assertThat(verifyPort(2, 0.96).stdout()).startsWith("PARTLY PROVEN: n01 mlx5_2/1 passed");
    assertThat(cluster.closedHosts()).isEmpty();
  }

  @Test
  void aHostWithNoAdapterGetsAdviceAndStoresNothing() {
    cluster(1);
    cluster.configureManagement("host: {infiniband_path: none, state_dir: state}");
    assertThat(cluster.bhealth("verify", "node10").stderr()).contains("On node10, run");
    Ran ran = cluster.bhealth("verify", "--json", "--", "true");
    assertThat(ran.exit()).isEqualTo(3);
    assertThat(ran.json().get("result").asText()).isEqualTo("not-proven");
    assertThat(cluster.spoolDir()).isEmptyDirectory();
    assertThat(cluster.folder().resolve("state")).doesNotExist();
    assertThat(cluster.folder().resolve("bhealth.db")).doesNotExist();
  }

  @Test
  void aMovedCounterFailsWithAdvice() throws Exception {
    cluster(1);
    Ran ran = verify("reseated", 0.5, () -> host.port(0).raise("symbol_error", 2));
    assertThat(ran.exit()).isEqualTo(1);
    assertThat(ran.stdout())
        .contains("symbol_error +2 in 10 min at 50% load", "Change one thing at a time");
  }

  @Test
  void aBadLinkFailsBeforeTheLoadRuns() {
    cluster(1);
    host.sample();
    host.port(0).link(200, 2);
    Ran ran = host.bhealth("verify", "--json", "--", "touch", dir.resolve("ran").toString());
    assertThat(ran.exit()).isEqualTo(1);
    assertThat(ran.json().get("ended_by").asText()).isEqualTo("not-run");
    assertThat(dir.resolve("ran")).doesNotExist();
  }

  @Test
  void theLoadGetsItsArgumentsAsTheyAreAndItsOutputGoesToStderr() {
    cluster(1);
    Ran ran =
        host.bhealth(
            "verify", "--json", "--", "printf", "[%s]", "a b", "$HOME", "--json", "--", "", "\033");
    assertThat(ran.stderr()).contains("load: [a b][$HOME][--json][--][][?]");
    assertThat(ran.json().get("result").asText()).isEqualTo("not-proven");
    assertThat(
            host.bhealth("verify", "--json", "--", "./no-such-load")
                .json()
                .get("exit_status")
                .asInt())
        .isEqualTo(127);
  }

  @Test
  void timeUpStopsEvenAnOrphanThatIgnoresTheSignal() throws Exception {
    cluster(1);
    Path pid = dir.resolve("pid");
    Ran ran =
        host.bhealth(
            "verify",
            "--json",
            "--duration",
            "2s",
            "--",
            "sh",
            "-c",
            "(trap '' TERM; sleep 100 & echo $! >\"$0\"); sleep 100",
            pid.toString());
    assertThat(ran.json().get("ended_by").asText()).isEqualTo("time-up");
    assertThat(pid).isNotEmptyFile();
    await(() -> !isRunning(pid));
  }

  @Test
  void aSignalStopsTheLoadAndProvesNothing() throws Exception {
    cluster(1);
    Path pid = dir.resolve("pid");
    Process verify =
        new ProcessBuilder(
                command(
                    SimCluster.BUILT,
                    "--",
                    "sh",
                    "-c",
                    "echo $$ >\"$0\"; exec sleep 100",
                    pid.toString()))
            .redirectErrorStream(true)
            .redirectOutput(dir.resolve("output").toFile())
            .start();
    try {
      await(() -> pid.toFile().length() > 0);
      host.advance(Duration.ofMinutes(10), 0.9);
    } finally {
      verify.destroy();
    }
    assertThat(verify.waitFor()).isEqualTo(143);
    assertThat(isRunning(pid)).isFalse();
    cluster.poll();
    JsonNode attempt = cluster.query("host", "n01").get("verifications").get(0);
    assertThat(attempt.get("reasons")).map(JsonNode::asText).containsExactly("it was interrupted");
  }

  @Test
  void underSudoTheLoadRunsAsTheCaller() {
    Requires.root();
    cluster(1);
    Ran ran =
        Ran.run(
            command(SimCluster.BUILT, "--json", "--", "id", "-un"), Map.of("SUDO_USER", "nobody"));
    assertThat(ran.stderr()).contains("load: nobody\n");
    assertThat(ran.json().get("user").asText()).isEqualTo("nobody");
  }

  @Test
  void anOrdinaryUserIsToldToUseSudo() throws IOException {
    Requires.root();
    cluster(1);
    host.sample();
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path copy = dir.resolve("bhealth");
    Ran.run(List.of("cp", "-r", SimCluster.BUILT.toString(), copy.toString()), Map.of()).ok();
    List<String> command = command(copy, "--", "true");
    command.addAll(0, List.of("/sbin/runuser", "-u", "nobody", "--"));
    Ran ran = Ran.run(command, Map.of());
    assertThat(ran.exit()).isEqualTo(2);
    assertThat(ran.stderr()).contains("sudo " + copy + "/bin/bhealth verify -- LOAD");
  }
}
