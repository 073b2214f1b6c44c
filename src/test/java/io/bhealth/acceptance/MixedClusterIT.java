package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several kinds of host in one cluster. Each healthy case stands beside a twin that is closed. */
class MixedClusterIT {
  @TempDir Path dir;
  private SimCluster cluster;

  private void cluster(int hosts, String yaml) {
    cluster = new SimCluster(dir, hosts).configure("closing: {max_share: 100%}").configure(yaml);
  }

  private Map<String, String> health(String... options) {
    Map<String, String> health = new TreeMap<>();
    cluster
        .query(Stream.concat(Stream.of("hosts"), Stream.of(options)).toArray(String[]::new))
        .forEach(host -> health.put(host.get("host").asText(), host.get("health").asText()));
    return health;
  }

  private void raiseErrors(long amount, int port, String... hosts) {
    Stream.of(hosts)
        .parallel()
        .map(cluster::host)
        .forEach(
            host -> {
              host.advance(Duration.ofMinutes(1));
              host.port(port).raise("symbol_error", amount);
              host.sample();
            });
  }

  @Test
  void everyRuleForTheSameHostsAppliesAndAWiderOneDoesNot() {
    cluster(
        6,
        """
        links:
          - {hosts: "n[01-02]", ports: [mlx5_0/1], rate: 400, pcie_width: x16}
          - {hosts: "n01,n02", ports: [mlx5_1/1], rate: 200}
          - {hosts: "n[03-06]", ports: [mlx5_0/1], pcie_width: x16}
          - {hosts: "n[03-06]", ports: [mlx5_1/1], severity: warn}
          - {hosts: "*", rate: 800}
          - {hosts: "n05", rate: 100}
        """);
    cluster.host("n01").port(1).link(200, 4);
    cluster.host("n02").port(1).down();
    cluster.host("n03").port(1).down();
    cluster.host("n04").port(0).pcie(8, 32);
    cluster.sample();
    raiseErrors(5000, 1, "n05");
    raiseErrors(5000, 0, "n06");
    Ran poll = cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n02", "n04", "n06");
    assertThat(cluster.lsf().comment("n04")).contains("PCIe x8 expected x16");
    assertThat(health())
        .containsEntry("n01", "ok")
        .containsEntry("n03", "warn")
        .containsEntry("n05", "warn");
    assertThat(cluster.dispatch("1", "user1", "solver", "n03", "n04")).containsExactly("n04");
    String dead = "the links rule for \"n05\" can never apply";
    assertThat(poll.stderr()).contains(dead);
    assertThat(cluster.bhealth("doctor").stdout()).contains(dead);

    cluster.lsf().openByAdministrator("n04");
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n02", "n06");
  }

  @Test
  void groupsHaveTheirOwnModeLimitsAndCap() {
    cluster(
        7,
        """
        groups:
          - {name: old, hosts: "n[01-02]", limits: {symbol_error: {fail: 5000}}}
          - {name: trial, hosts: pilots, mode: observe}
          - {name: few, hosts: "n04,n05", closing: {max_hosts: 1}}
        """);
    cluster.lsf().addGroup("pilots", false, List.of("n03"));
    cluster.sample();
    cluster.poll();
    raiseErrors(6000, 0, "n02");
    // Four links that slowed at once would be an incident.
    raiseErrors(500, 0, "n01", "n03");
    cluster.host("n04").port(0).link(200, 2);
    cluster.host("n05").port(0).link(200, 2);
    cluster.host("n06").port(0).link(200, 2);
    cluster.sample();
    cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n02", "n04", "n06");
    assertThat(cluster.query("actions", "--host", "pilots,n[05-05]"))
        .map(action -> action.get("host").asText() + " " + action.get("action").asText())
        .containsExactlyInAnyOrder("n03 would-close", "n05 hold");
    assertThat(cluster.dispatch("1", "user1", "solver", "n01", "n03", "n05", "n06"))
        .containsExactly("n06");

    cluster.lsf().addGroup("pilots", false, List.of("n07"));
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n02", "n03", "n04", "n06");
  }

  @Test
  void aRuleForAHostGroupHoldsOnThePollerAndOnTheHosts() {
    cluster(
        3,
        """
        links:
          - {hosts: slow, rate: 200}
          - {hosts: "*", rate: 400}
        """);
    cluster.lsf().addGroup("slow", true, List.of("n01", "n02"));
    cluster.hosts().forEach(host -> host.ports().forEach(port -> port.link(200, 4)));
    cluster.sample();
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n03");
    assertThat(health("--host", "slow")).isEqualTo(Map.of("n01", "ok", "n02", "ok"));

    cluster.host("n02").port(0).link(100, 2);
    assertThat(cluster.dispatch("1", "user1", "solver", "n01", "n02")).containsExactly("n02");
    assertThat(cluster.host("n01").bhealth("check").exit()).isZero();
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n02", "n03");
  }

  @Test
  void aSlowHostWarnsAndAnExemptionHoldsFromItsStartToItsEnd() {
    cluster(5, "{}");
    cluster.lsf().addGroup("rack1", false, List.of("n02"));
    cluster.host("n01").port(0).link(200, 4);
    cluster.sample();
    cluster.poll();
    JsonNode first = cluster.query("hosts").get(0);
    assertThat(first.get("host").asText()).isEqualTo("n01");
    assertThat(first.get("health").asText()).isEqualTo("warn");
    assertThat(first.get("findings").get(0).get("message").asText())
        .contains("200 Gb/s", "400 Gb/s on 4 comparable hosts");

    cluster.bhealth("exempt", "rack1,n[03-03]", "--until", "2h", "--reason", "recabling").ok();
    cluster.bhealth("exempt", "n04", "--from", "1h", "--until", "2h", "--reason", "later").ok();
    Stream.of("n02", "n03", "n04")
        .parallel()
        .map(cluster::host)
        .forEach(
            host -> {
              host.port(1).link(200, 2);
              host.sample();
            });
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n04");
    assertThat(cluster.query("exempt", "--list")).hasSize(2);

    cluster.bhealth("exempt", "rack1,n[03-03]", "--end").ok();
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n02", "n03", "n04");
  }
}
