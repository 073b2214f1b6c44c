package io.bhealth.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.lsf.Dialect;
import io.bhealth.model.json.Json;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many hosts failing together, with no sweeps, beside hosts that are really bad. */
class IncidentsIT {
  @TempDir Path dir;

  @Test
  void aLeafRestartsTwiceWhileOneCableFlapsAndAnotherCountsErrors() throws IOException {
    Path told = Files.createFile(dir.resolve("told"));
    SimCluster cluster =
        new SimCluster(dir, SimCluster.BUILT, Dialect.IBM, 7, 1, Duration.ofMinutes(12))
            .configure("closing: {max_hosts: 4, max_share: 100%}")
            .configureManagement("notify: {command: [tee, -a, " + told + "]}");
    List<SimPort> leaf = cluster.hosts().subList(0, 5).stream().map(host -> host.port(0)).toList();
    cluster.sample();

    leaf.forEach(port -> port.raise("link_downed", 1));
    pass(cluster, 1);
    cluster.advance(Duration.ofMinutes(3), 0);
    cluster.host("n07").sample();
    cluster.host("n07").port(0).raise("link_downed", 1);
    cluster.advance(Duration.ofMinutes(1), 0);
    cluster.host("n07").sample();
    pass(cluster, 3);
    leaf.forEach(port -> port.raise("link_downed", 1).down());
    pass(cluster, 1);
    assertThat(cluster.closedHosts()).containsExactly("n01", "n02");

    cluster.advance(Duration.ofMinutes(1), 0);
    cluster.host("n06").port(0).raise("symbol_error", 60_000);
    cluster.host("n06").sample();
    cluster.host("n07").sample();
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n01", "n02", "n06");

    leaf.forEach(port -> port.link(400, 4));
    cluster.host("n07").port(0).raise("link_downed", 1);
    pass(cluster, 2);
    assertThat(cluster.closedHosts()).containsExactly("n06", "n07");
    assertThat(cluster.host("n03").preExec("1").exit()).isZero();
    assertThat(cluster.bhealth("incidents").ok().stdout().lines().skip(1))
        .singleElement()
        .asString()
        .endsWith("links down 2 times: n[01-05]");
    assertThat(Files.readAllLines(told))
        .map(line -> Json.read(line.getBytes(UTF_8)))
        .map(json -> json.text("action") + " " + json.text("key"))
        .containsExactly(
            "incident sim/incident/1",
            "resolved sim/incident/1",
            "close sim/incident/1",
            "close sim/host/n06",
            "close sim/host/n07");
  }

  @Test
  void aPortInInitNeitherClosesItsHostNorRefusesAJobForFiveMinutes() {
    SimCluster cluster =
        new SimCluster(dir, SimCluster.BUILT, Dialect.IBM, 2, 1, Duration.ofMinutes(7))
            .configure("closing: {max_share: 100%}");
    cluster.sample();
    cluster.poll();

    cluster.hosts().forEach(host -> host.port(0).awaitManager());
    pass(cluster, 1);
    cluster.advance(Duration.ofMinutes(4), 0);
    assertThat(cluster.dispatch("1", "user1", "solver", "n01", "n02")).isEmpty();
    cluster.poll();
    assertThat(cluster.closedHosts()).isEmpty();

    cluster.host("n01").port(0).link(400, 4);
    cluster.advance(Duration.ofMinutes(2), 0);
    assertThat(cluster.dispatch("2", "user1", "solver", "n01", "n02")).containsExactly("n02");
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n02");
  }

  private static void pass(SimCluster cluster, int minutes) {
    cluster.advance(Duration.ofMinutes(minutes), 0);
    cluster.sample();
    cluster.poll();
  }
}
