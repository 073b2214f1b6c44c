package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.lsf.Dialect;
import io.bhealth.sim.SimCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Hosts that have other names, share one, are restored or leave; and closures that lose their
 * comment.
 */
class HostNamesIT {
  private static final String SITE = "{closing: {max_share: 100%}, host: {reset: never}}";

  @TempDir Path folder;

  @Test
  void aHostIsOneMachineWhateverItIsCalled() throws IOException {
    SimCluster cluster =
        cluster(Dialect.IBM, 8, Duration.ofMinutes(20))
            .configureManagement("lsf: {host_names: {node2: n02}}");
    // An alias, a name from the setting, a name that LSF does not know, and two machines with one
    // name.
    cluster.lsf().addAlias("node1", "n01");
    cluster.host("n01").callItself("node1");
    cluster.host("n02").callItself("node2");
    cluster.host("n03").callItself("stray");
    cluster.host("n05").callItself("n04");
    cluster.sample();
    Path snapshots = Files.createDirectory(folder.resolve("snapshots"));
    for (String host : List.of("n07", "n08")) {
      Files.copy(state(cluster, host), snapshots.resolve(host));
    }
    cluster.advance(Duration.ofMinutes(1), 0);
    Stream.of("n06", "n07", "n08")
        .parallel()
        .map(cluster::host)
        .forEach(
            host -> {
              host.port(0).raise("symbol_error", 70);
              host.sample();
            });
    cluster.start("1", "n01");
    assertThat(cluster.poll().stderr())
        .contains("stray: cannot be closed", "n04, n04.twin2: cannot be closed: 2 machines");

    cluster.advance(Duration.ofMinutes(1), 0.5);
    cluster.finish("1");
    for (String host : List.of("n07", "n08")) {
      Files.copy(
          snapshots.resolve(host), state(cluster, host), StandardCopyOption.REPLACE_EXISTING);
    }
    cluster.host("n06").callItself("N06.cluster.example");
    Stream.of("n06", "n08").forEach(host -> cluster.host(host).port(0).raise("symbol_error", 70));
    Stream.of("n01", "n02", "n03", "n05").forEach(host -> cluster.host(host).port(0).down());
    assertThat(cluster.dispatch("2", "user1", "solver", "n01", "n03", "n05"))
        .containsExactly("n01");
    Stream.of("n02", "n06", "n07", "n08").parallel().forEach(host -> cluster.host(host).sample());
    cluster.poll();

    assertThat(cluster.closedHosts())
        .as("n04 is sound, and n07's errors count once")
        .containsExactly("n01", "n02", "n06", "n08");
    assertThat(cluster.query("job", "1").path("verdict").asText()).isEqualTo("clean");
    assertThat(cluster.query("host", "n01").path("host").asText()).isEqualTo("node1");
    assertThat(cluster.query("host", "N06.cluster.example").path("rises")).hasSize(2);
    assertThat(cluster.bhealth("doctor").stdout())
        .contains("stray: cannot be closed", "n04, n04.twin2: cannot be closed");
  }

  @Test
  void hostsLeaveAndClosuresStayOurs() {
    SimCluster cluster = cluster(Dialect.LAVA, 6, Duration.ofMinutes(58));
    cluster.lsf().addHost("mgmt");
    cluster.host("n06").port(0).remove();
    cluster.start("1", "n04");
    cluster.sample();
    cluster.advance(Duration.ofMinutes(1), 0.5);
    cluster.finish("1");
    cluster.advance(Duration.ofMinutes(44), 0);
    cluster.lsf().closeByAdministrator("n03", "new DIMM");
    cluster.host("n03").port(0).raise("symbol_error", 5000);
    Stream.of("n01", "n02").forEach(host -> cluster.host(host).port(0).down());
    sample(cluster, "n01", "n02", "n03");
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n01", "n02", "n03");

    cluster.lsf().openByAdministrator("n02");
    cluster.lsf().closeByAdministrator("n02", "mine now");
    cluster.lsf().openByAdministrator("n03");
    cluster.lsf().switchEventLog();
    cluster.lsf().reconfigure();
    cluster.lsf().removeHost("n04");
    cluster.advance(Duration.ofMinutes(1), 0);
    Stream.of("n01", "n02").forEach(host -> cluster.host(host).port(0).link(400, 4));
    sample(cluster, "n01", "n02");
    assertThat(cluster.poll().stderr())
        .contains(
            "n01: stays closed: its links have not been back",
            "n02: stays closed: lsfadmin closed it after bhealth")
        .containsPattern("n03 is open again: .*symbol_error");

    cluster.advance(Duration.ofMinutes(11), 0);
    sample(cluster, "n01", "n02");
    cluster.bhealth("forget", "mgmt").ok();
    assertThat(cluster.poll().stderr()).contains("n04 has retired");
    assertThat(Stream.of("n01", "n02", "n03").map(cluster.lsf()::status))
        .containsExactly("ok", "closed_Adm", "ok");
    assertThat(cluster.query("hosts"))
        .extracting(host -> host.path("host").asText() + " " + host.path("health").asText())
        .containsExactly("n03 warn", "n05 unknown", "n02 ok", "n01 ok", "n06 unwatched");
    assertThat(cluster.query("job", "1").path("verdict").asText()).isEqualTo("clean");
  }

  private SimCluster cluster(Dialect dialect, int hosts, Duration ago) {
    return new SimCluster(folder, SimCluster.BUILT, dialect, hosts, 1, ago).configure(SITE);
  }

  private static void sample(SimCluster cluster, String... hosts) {
    Stream.of(hosts).parallel().forEach(host -> cluster.host(host).sample());
  }

  private static Path state(SimCluster cluster, String host) {
    return cluster.host(host).directory().resolve("state/state.json");
  }
}
