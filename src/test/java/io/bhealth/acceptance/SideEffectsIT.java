package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Living beside other monitors, a health checker, and the updates of Java. */
class SideEffectsIT {
  @TempDir Path folder;

  @Test
  void aFullWaitCounterLeavesTheErrorTotalsThatOthersRead() {
    SimCluster cluster = new SimCluster(folder, 1).configure("host: {reset: near-limit}");
    SimHost host = cluster.host("n01");
    SimPort waiting =
        host.port(0).raise("symbol_error", 100).raise("port_xmit_wait", 4_000_000_000L);
    SimPort full = host.port(1).raise("symbol_error", 60_000);

    host.sample();

    assertThat(waiting.read("port_xmit_wait")).isZero();
    assertThat(waiting.read("symbol_error")).isEqualTo(100);
    assertThat(full.read("symbol_error")).isZero();
  }

  @Test
  void underNhcOnlyWhatWouldCloseTheHostIsAFailure() throws IOException {
    SimHost host = new SimCluster(folder, 1).configure("host: {reset: never}").host("n01");
    host.port(0).raise("symbol_error", 30_000);
    host.port(1).raise("local_link_integrity_errors", 15);
    host.sample();
    host.advance(Duration.ofMinutes(5), 0.4);
    host.port(0).raise("port_xmit_discards", 50_000);
    assertThat(nhc(host).ok().stdout())
        .as("old totals, congestion, a blind counter")
        .startsWith("warn ");

    host.port(0).raise("symbol_error", 500);
    host.sample();
    Ran failing = nhc(host);
    assertThat(failing.exit()).isEqualTo(2);
    assertThat(failing.stdout()).startsWith("fail ").contains("mlx5_0/1", "symbol_error", "500");
    assertThat(host.bhealth("check").exit()).as("without the option").isEqualTo(1);

    host.advance(Duration.ofMinutes(61), 0.4);
    nhc(host).ok();

    Files.writeString(host.port(0).directory().resolve("state"), "2: INIT\n");
    host.sample();
    host.advance(Duration.ofMinutes(4));
    assertThat(nhc(host).ok().stdout()).contains("subnet manager");
    host.advance(Duration.ofMinutes(1));
    assertThat(nhc(host).exit()).isEqualTo(2);

    Files.writeString(host.configFile(), "lmits: {}\n", StandardOpenOption.APPEND);
    assertThat(nhc(host).ok().stderr()).contains("not checked", "lmits");
    assertThat(host.bhealth("check").exit()).isEqualTo(2);
  }

  @Test
  void underNhcAnIncidentsFlapsFailNoHostThoughThePollerOnlyObserves() {
    SimCluster cluster = new SimCluster(folder, 5).configure("mode: observe");
    cluster.sample();
    cluster.advance(Duration.ofMinutes(5), 0);
    cluster.hosts().forEach(host -> host.port(0).raise("link_downed", 2));
    cluster.sample();
    cluster.advance(Duration.ofMinutes(14), 0);
    cluster.host("n05").sample();
    cluster.host("n05").advance(Duration.ofMinutes(1));
    cluster.host("n05").port(0).raise("link_downed", 2);
    cluster.host("n05").sample();
    cluster.poll();

    nhc(cluster.host("n01")).ok();
    assertThat(nhc(cluster.host("n05")).exit()).isEqualTo(2);
  }

  @Test
  void aRunningPollerStillClosesHostsAfterJavaIsUpdated() throws Exception {
    SimCluster cluster = new SimCluster(folder, 2);
    Path jdk = replaceableJdk();
    Path log = folder.resolve("poller.log");
    cluster.sample();
    ProcessBuilder command =
        new ProcessBuilder(cluster.command("poll"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().put("JAVA_HOME", jdk.toString());
    Process poller = command.start();
    try {
      Wait.until(
          () -> Files.exists(cluster.spoolDir().resolve("notice")), () -> Files.readString(log));
      Files.delete(jdk.resolve("lib/jspawnhelper"));
      cluster.host("n02").advance(Duration.ofMinutes(19));
      cluster.host("n02").port(0).down();
      cluster.host("n02").sample();

      Wait.until(() -> cluster.closedHosts().equals(List.of("n02")), () -> Files.readString(log));
      assertThat(log).content().doesNotContain("WARNING:");
    } finally {
      poller.destroyForcibly().waitFor();
    }
  }

  private static Ran nhc(SimHost host) {
    return host.bhealth("check", "--nhc");
  }

  /** Links to this JDK, but for the files by whose real paths Java finds its home. */
  private Path replaceableJdk() throws IOException {
    Path real = Path.of(System.getProperty("java.home"));
    Path jdk = folder.resolve("jdk");
    Ran.run(List.of("cp", "-rs", real + "/.", jdk.toString()), Map.of()).ok();
    for (String file : List.of("bin/java", "lib/libjli.so", "lib/server/libjvm.so")) {
      Files.copy(real.resolve(file), jdk.resolve(file), StandardCopyOption.REPLACE_EXISTING);
    }
    return jdk;
  }
}
