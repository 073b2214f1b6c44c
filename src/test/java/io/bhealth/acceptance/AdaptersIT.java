package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Upgrades, reconfigurations and wild readings, each beside a twin that is really bad. No cap hides
 * a mistake.
 */
class AdaptersIT {
  private static final Duration SETTLING = Duration.ofMinutes(5);

  @TempDir Path folder;

  @Test
  void anAdapterIsItselfUnderAnyName() {
    SimCluster cluster =
        new SimCluster(folder, 8)
            .configure("closing: {max_share: 100%}")
            .configure("links: [{hosts: 'n0[3-6]', ports: [mlx5_0/1], rate: 400}]");
    List<SimHost> swapping = cluster.hosts().subList(4, 8);
    swapping.forEach(host -> host.port(1).ethernet().link(25, 1));
    cluster.sample();

    cluster.hosts().forEach(SimHost::reboot);
    for (SimHost host : cluster.hosts()) {
      host.port(0).rename("ibp12s0");
      if (swapping.contains(host)) {
        host.port(1).rename("mlx5_0");
        host.port(0).rename("mlx5_1");
      }
    }
    cluster.host("n02").port(0).link(200, 2);
    cluster.host("n04").port(0).down();
    cluster.host("n06").port(0).link(200, 2);
    // The Ethernet function alone is left, under the name of the adapter that has gone.
    cluster.host("n08").port(0).remove();
    cluster.advance(SETTLING, 0);
    cluster.sample();
    cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n02", "n04", "n06", "n08");
    assertThat(findings(cluster))
        .containsExactlyInAnyOrder(
            "fail link-degraded n02 ibp12s0/1",
            "fail link-down n04 ibp12s0/1",
            "fail link-degraded n06 mlx5_1/1",
            "fail link-down n08 mlx5_0@0000:18:00.0/1");
    assertThat(Answers.rows(cluster.query("host", "n01").get("changes"), "kind", "port", "from"))
        .containsExactly("reboot null null", "renamed ibp12s0/1 mlx5_0/1");
    assertThat(cluster.bhealth("host", "n05").stdout())
        .contains("rebooted", "renamed from mlx5_0/1", "renamed from mlx5_1/1");
    cluster.host("n03").bhealth("check").ok();
  }

  @Test
  void onlyAFunctionThatServedRdmaIsMissed() {
    SimCluster cluster = new SimCluster(folder, 4).configure("closing: {max_share: 100%}");
    cluster.host("n01").port(1).virtualFunctionOf(cluster.host("n01").port(0));
    cluster.host("n03").port(1).iwarp();
    cluster.host("n04").port(1).ethernet().link(100, 4);
    cluster.start("1", "n01", "n02", "n03", "n04");
    cluster.advance(SETTLING, 0.4);
    cluster.finish("1");

    cluster.hosts().forEach(host -> host.port(1).remove());
    cluster.advance(SETTLING, 0);
    cluster.sample();
    cluster.poll();

    assertThat(cluster.query("job", "1").get("verdict").asText()).isEqualTo("clean");
    assertThat(cluster.closedHosts()).containsExactly("n02", "n04");
    assertThat(findings(cluster))
        .containsExactlyInAnyOrder("fail link-down n02 mlx5_1/1", "fail link-down n04 mlx5_1/1");
  }

  @Test
  void aLinkIsJudgedByWhatItCarries() {
    SimCluster cluster = new SimCluster(folder, 6).configure("closing: {max_share: 100%}");
    List<SimPort> ports = cluster.hosts().stream().map(host -> host.port(0)).toList();
    ports.subList(0, 2).forEach(port -> port.ethernet().link(100, 4).carry(SETTLING, 0.4));
    ports.subList(4, 6).forEach(port -> port.write("rate", "40 Gb/sec (4X FDR10)"));
    cluster.sample();
    cluster.advance(SETTLING, 0);
    for (String name : List.of("n03", "n04")) {
      cluster.host(name).port(0).write("rate", "99999 Gb/sec (4X NDR)");
      cluster.host(name).sample();
    }

    cluster.advance(SETTLING, 0);
    ports.get(0).link(100, 2);
    ports.get(1).link(50, 1);
    ports.get(2).link(400, 4);
    ports.get(3).link(200, 2);
    ports.get(5).link(40, 4);
    cluster.sample();
    cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n02", "n04", "n06");
    assertThat(findings(cluster))
        .containsExactlyInAnyOrder(
            "fail link-degraded n02 mlx5_0/1",
            "fail link-degraded n04 mlx5_0/1",
            "fail link-degraded n06 mlx5_0/1");
    assertThat(cluster.bhealth("host", "n06").stdout()).contains("it has run at FDR10");
  }

  /** Those of all hosts, warnings and unknowns too. */
  private static List<String> findings(SimCluster cluster) {
    return cluster
        .query("hosts")
        .valueStream()
        .flatMap(host -> Answers.findings(host).stream())
        .toList();
  }
}
