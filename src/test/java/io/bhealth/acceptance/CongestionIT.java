package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.Ibsim;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.Requires;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Congestion trees through the built commands, on ibsim with injected counters. */
class CongestionIT {
  private static final double BYTES_A_SECOND = 25e9;

  /**
   * Three leaves of four hosts. Port 5 of each leaf is its uplink, and the spine's port 1 leads to
   * leaf01.
   */
  private final FatTree tree = new FatTree(12, 4, 1);

  @TempDir Path folder;
  private SimCluster cluster;
  private Ibsim fabric;

  @BeforeEach
  void startFabric() {
    Requires.that(Ibsim.isInstalled(), "ibsim, OpenSM or infiniband-diags is not installed");
    cluster = new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, 12, 1, Duration.ZERO);
    fabric = Ibsim.start(folder.resolve("ibsim"), tree).serve(cluster);
  }

  @AfterEach
  void stopFabric() {
    if (fabric != null) {
      fabric.close();
    }
  }

  @Test
  void rootsAreNamedAndVictimsAreNotBlamedForOneTreeAndForTwo() {
    cluster.catchUp(0.4);
    cluster.start("1", "n02", "n05");
    cluster.start("2", "n03", "n09");
    cluster.start("3", "n07", "n08");
    cluster.bhealth("sweep").ok();
    slowReceiverOnLeaf02();
    cluster.bhealth("sweep").ok();

    JsonNode unexamined = cluster.query("congestion").get("trees");
    assertThat(roots(unexamined)).containsExactly("slow-receiver leaf02 1");
    assertThat(victims(unexamined.get(0)))
        .containsExactly("spine01 2", "leaf01 5", "n02 mlx5_0 1", "n03 mlx5_0 1");

    cluster.bhealth("sweep", "--reset").ok();
    slowReceiverOnLeaf02();
    fill("leaf03", 3);
    stall("n10", 1);
    stall("n12", 1);
    cluster.bhealth("sweep").ok();
    cluster.catchUp(0.4);
    Stream.of("1", "2", "3").forEach(cluster::finish);
    cluster.poll();

    JsonNode trees = cluster.query("congestion").get("trees");
    assertThat(roots(trees))
        .containsExactly(
            "slow-receiver leaf02 1", "oversubscribed-receiver leaf03 3", "slow-receiver leaf02 1");
    assertThat(trees.get(2).get("victims")).isEqualTo(unexamined.get(0).get("victims"));
    assertThat(victims(trees.get(1))).containsExactly("n10 mlx5_0 1", "n12 mlx5_0 1");
    assertThat(Answers.rows(trees.get(0).get("jobs"), "job_id", "role"))
        .containsExactly("1 feeds", "2 suffers");
    assertThat(cluster.bhealth("job", "1").ok().stdout())
        .contains("job 1 caused congestion rooted at leaf02 port 1", "Caused congestion");
    assertThat(cluster.query("job", "2").at("/congestion/role").asText()).isEqualTo("suffers");
    assertThat(cluster.query("job", "3").at("/congestion/trees")).isEmpty();
    assertThat(cluster.bhealth("congestion").ok().stdout())
        .contains("Slow receiver: leaf02 port 1 to n05 mlx5_0");
    assertThat(cluster.changesAsked()).isEmpty();
  }

  /** n05 is slow. n02 sends to it, and n03's traffic for leaf03 is stuck on the same uplink. */
  private void slowReceiverOnLeaf02() {
    fabric.set("leaf02", 1, "PortXmitWait", 2_500_000_000L);
    stall("spine01", 2);
    stall("leaf01", 5);
    stall("n02", 1);
    stall("n03", 1);
  }

  /** More than a second's worth: over 2% of any window under a minute. */
  private void stall(String node, int port) {
    fabric.set(node, port, "PortXmitWait", 4_000_000_000L);
  }

  /** Sweeps go by the real clock, so this is enough to fill any window that the test can have. */
  private void fill(String node, int port) {
    fabric.set(node, port, "PortCountersExtended.PortXmitData", (long) (600 * BYTES_A_SECOND / 4));
  }

  private static List<String> roots(JsonNode trees) {
    List<String> roots = new ArrayList<>();
    trees.forEach(
        one ->
            roots.add(
                one.get("kind").asText()
                    + " "
                    + one.at("/root/node").asText()
                    + " "
                    + one.at("/root/port")));
    return roots;
  }

  private static List<String> victims(JsonNode tree) {
    return Answers.rows(tree.get("victims"), "node", "port");
  }
}
