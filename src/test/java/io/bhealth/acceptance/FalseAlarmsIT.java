package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What looks like a fault and must close nothing. No cap is in the way to hide a mistake. */
class FalseAlarmsIT {
  @TempDir Path folder;

  @Test
  void onlyACounterThatRisesToItsMaximumClosesItsHost() {
    SimCluster cluster = new SimCluster(folder, 9).configure("closing: {max_share: 100%}");
    SimPort oldTotals = cluster.host("n01").port(0);
    SimPort waiting = cluster.host("n02").port(0);
    SimPort downstream = cluster.host("n03").port(0);
    SimPort neverCabled = cluster.host("n04").port(1);
    SimHost splitCables = cluster.host("n05");
    SimHost rebooted = cluster.host("n06");
    SimHost resetByOthers = cluster.host("n07");
    SimHost pinned = cluster.host("n08");
    SimPort saturating = cluster.host("n09").port(0);

    oldTotals.raise("symbol_error", 60_000).raise("link_downed", 40);
    oldTotals.raise("local_ack_timeout_err", 3_000_000);
    neverCabled.down();
    splitCables.ports().forEach(port -> port.link(200, 2));
    rebooted.port(0).raise("local_ack_timeout_err", 3_000_000_000L);
    resetByOthers.breakPerfquery();
    resetByOthers.port(0).raise("symbol_error", 30_000);
    pinned.breakPerfquery();
    pinned.port(0).raise("symbol_error", 65_535).raise("local_link_integrity_errors", 15);
    cluster.start("1", "n01", "n04");
    for (String number : List.of("2", "3", "5", "6", "7", "8", "9")) {
      cluster.start(number, "n0" + number);
    }

    cluster.advance(Duration.ofMinutes(15), 0.4);
    waiting.raise("port_xmit_wait", 5_000_000_000L).raise("port_xmit_discards", 50_000);
    downstream.raise("port_rcv_remote_physical_errors", 50_000);
    rebooted.reboot();
    rebooted.port(0).raise("link_downed", 2).raise("symbol_error", 900);
    resetByOthers.port(0).foreignReset();
    pinned.port(0).raise("symbol_error", 500);
    saturating.raise("symbol_error", 1_000_000);
    List.of("1", "2", "3", "5", "6", "7", "8", "9").forEach(cluster::finish);
    cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n09");
    assertThat(Answers.actions(cluster)).containsExactly("close n09");
    assertThat(Answers.rows(cluster.query("jobs"), "job_id", "verdict"))
        .containsExactlyInAnyOrder(
            "1 clean",
            "2 congested",
            "3 errors",
            "5 clean",
            "6 incomplete",
            "7 clean",
            "8 incomplete",
            "9 errors");
    assertAtLeast(cluster, "7", 0);
    assertAtLeast(cluster, "9", 65_535);
    assertThat(
            Answers.port(cluster.query("job", "8"), "n08", "mlx5_0/1")
                .at("/deltas/symbol_error")
                .isNull())
        .as("a pinned counter is unknown")
        .isTrue();
  }

  @Test
  void aWrongRuleClosesNoMoreThanTheCapAndThenRefusesNoJob() {
    SimCluster cluster =
        new SimCluster(folder, 5)
            .configure("links: [{hosts: '*', ports: [mlx5_0/1], rate: 800}]")
            .configure("closing: {max_hosts: 2, max_share: 100%}");

    cluster.sample();
    cluster.poll();
    cluster.start("1", "n03", "n04", "n05");
    cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n01", "n02");
    assertThat(Answers.actions(cluster))
        .containsExactlyInAnyOrder("close n01", "close n02", "hold n03", "hold n04", "hold n05");
  }

  private static void assertAtLeast(SimCluster cluster, String job, long symbolErrors) {
    JsonNode port = Answers.port(cluster.query("job", job), "n0" + job, "mlx5_0/1");
    assertThat(port.at("/deltas/symbol_error").asText()).isEqualTo(Long.toString(symbolErrors));
    assertThat(port.get("lower_bounds")).extracting(JsonNode::asText).contains("symbol_error");
  }
}
