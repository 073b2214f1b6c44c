package io.bhealth.report;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static io.bhealth.testing.ScriptedHost.HALF;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.testing.ScriptedFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepReportsTest {
  private static final Path GOLDEN = Path.of("src/test/resources/reports");

  private final ScriptedFabric fabric = new ScriptedFabric(3);
  private StoredCluster cluster;

  @BeforeEach
  void open(@TempDir Path dir) throws Exception {
    cluster = new StoredCluster(dir);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void faultsOfEveryKind() throws IOException {
    fabric.set("leaf3", 2, "symbol_error", 65_535).set("leaf3", 3, "symbol_error", 40_000);
    fabric.link("leaf3", 4, HALF);
    sweepAs("monday", null);
    carry("leaf1", 1).set("leaf1", 1, "symbol_error", 500).set("leaf1", 1, "port_rcv_errors", 3);
    carry("leaf2", 7)
        .set("leaf2", 7, "port_xmit_discards", 420)
        .set("leaf2", 7, "port_xmit_wait", 777);
    fabric.set("spine2", 1, "link_downed", 2).set("leaf1", 8, "link_downed", 2);
    fabric.link("leaf2", 1, HALF).link("leaf2", 2, DOWN).set("leaf2", 2, "link_downed", 1);
    fabric.link("leaf3", 4, FULL);
    sweepAs(null, "15 min under IOR");

    golden("sweep-diff", "sweep", "diff");
    golden("sweep-list", "sweep", "list");
    assertThat(findings())
        .containsExactly(
            "fail link-down hardware n6 switch leaf2 2",
            "fail link-degraded hardware n5 switch leaf2 1",
            "fail link-flap hardware null switch leaf1 8",
            "fail physical-errors hardware n1 switch leaf1 1",
            "warn congestion topology null switch leaf2 7",
            "warn unmeasured measurement n10 switch leaf3 2");
  }

  @Test
  void aPartialSweepIsNeitherHealthyNorDown() throws IOException {
    sweep();
    carry("leaf1", 1);
    sweep("leaf2", "n5", "n6", "n7", "n8", "n12");

    golden("sweep-diff-partial", "sweep", "diff");
    assertThat(findings()).hasSize(7).allMatch(finding -> finding.startsWith("warn unmeasured"));
    sweep();
    assertThat(cluster.text("sweep", "diff")).startsWith("Unknown:");
  }

  @Test
  void aFirstSweepThatIsPartialLeavesAFinding() throws IOException {
    sweep("n12");
    assertThat(findings()).containsExactly("warn unmeasured measurement null host null null");
  }

  @Test
  void oneSweepGivesLinkStatesAlone() throws IOException {
    fabric.link("leaf1", 2, HALF).set("leaf1", 1, "symbol_error", 9000);
    sweep();
    assertThat(findings()).containsExactly("warn link-degraded hardware n2 switch leaf1 2");
    assertThat(cluster.text("sweep", "diff")).contains("rises need two sweeps");
  }

  @Test
  void stillCountersProveNothingWithoutLoad() {
    sweep();
    sweep();
    assertThat(cluster.text("sweep", "diff")).startsWith("No result:");
    carry("leaf1", 1);
    sweep();
    assertThat(cluster.text("sweep", "diff"))
        .startsWith("Clean:")
        .contains("idle links are not proven");
  }

  @Test
  void aBaselineIsComparedThroughResetsAndRestarts() throws IOException {
    sweepAs("monday", null);
    fabric.set("leaf1", 1, "symbol_error", 100);
    IntStream.of(1, 2, 3, 4, 7, 8).forEach(port -> fabric.set("leaf2", port, "link_downed", 2));
    sweep();
    fabric.set("leaf1", 1, "symbol_error", 30);
    sweep();

    JsonNode diff = cluster.json("sweep", "diff", "monday");
    assertThat(diff.get("findings")).hasSize(1);
    assertThat(diff.at("/findings/0/detail").asText()).contains("at least 130 in 30 min");
    assertThat(diff.get("restarted_switches").toString()).isEqualTo("[\"leaf2\"]");
    assertThat(cluster.json("sweep", "diff", "--baseline", "monday")).isEqualTo(diff);
    assertThat(cluster.json("sweep", "diff", "3", "1")).isEqualTo(diff);
    assertThat(cluster.json("sweep", "diff").at("/findings/0/amount").asInt()).isEqualTo(30);
  }

  @Test
  void aRebootIsNoFlap() throws IOException {
    List.of("n1", "n2")
        .forEach(name -> cluster.file(cluster.host(name).guid(fabric.guid(name)).sample()));
    sweep();
    cluster.pass(5);
    cluster.host("n1").rebootDiskless();
    cluster.pass(5);
    cluster.file(cluster.host("n1").sample());
    IntStream.of(1, 2, 3).forEach(port -> fabric.set("leaf1", port, "link_downed", 2));
    sweep();
    cluster.file(cluster.host("n2").sample());

    assertThat(findings())
        .containsExactly(
            "fail link-flap hardware n2 switch leaf1 2",
            "warn link-flap hardware n3 switch leaf1 3");
    assertThat(cluster.text("sweep", "diff")).contains("Rebooted   n1:");
  }

  @Test
  void manyFindingsFold() {
    sweep();
    IntStream.range(0, 12)
        .forEach(n -> fabric.set("leaf" + (n / 4 + 1), n % 4 + 1, "symbol_error", 200 + n));
    sweep();
    assertThat(cluster.text("sweep", "diff"))
        .containsOnlyOnce("FAIL")
        .contains("And 11 more like it, at leaf1 (4), leaf2 (4), leaf3 (3)");
    assertThat(
            cluster.text("sweep", "diff", "--all").lines().filter(line -> line.startsWith("FAIL")))
        .hasSize(12);
  }

  @Test
  void tsvChangesOnlyWhereTheFabricDid() throws IOException {
    fabric.describe("n3", "=\"a\tb\nc\033[2J");
    sweep();
    carry("leaf1", 1).set("leaf1", 7, "port_xmit_wait", 5);
    sweep();
    fabric.set("leaf1", 1, "symbol_error", 7);
    sweep("n12");

    List<String> first = cluster.text("sweep", "show", "1", "--tsv").lines().toList();
    assertThat(cluster.text("sweep", "show", "2", "--tsv").lines()).isEqualTo(first);
    assertThat(first).hasSize(1 + 36).allSatisfy(line -> assertThat(line.split("\t")).hasSize(22));
    StoredCluster.Output last = cluster.bhealth("sweep", "show", "--tsv");
    assertThat(last.err()).contains("partial");
    assertThat(last.out().lines().filter(line -> !first.contains(line)))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("leaf1\t1\t").contains("\t7\t0\t"),
            line ->
                assertThat(line)
                    .startsWith("n12 mlx5_0\t1\t")
                    .contains("UNKNOWN")
                    .endsWith("\t-".repeat(12)));
    assertThat(cluster.text("sweep", "show", "--tsv", "--traffic")).contains("\t5625000000000\t");
    assertThat(cluster.json("sweep", "show").get("ports")).hasSize(36);
    golden("sweep-show", "sweep", "show");
  }

  @Test
  void aSweepThatIsNotThereIsNotFound() {
    assertThat(cluster.bhealth("sweep", "diff").exit()).isEqualTo(1);
    assertThat(cluster.text("sweep", "list", "--json")).isEqualTo("[]\n");
    sweep();
    assertThat(cluster.bhealth("sweep", "show", "9".repeat(30)).err())
        .contains("no sweep has the id or name");
    assertThat(cluster.bhealth("sweep", "diff", "1", "1", "--baseline", "x").exit()).isEqualTo(2);
  }

  /** Half of what the link can carry between two sweeps. */
  private ScriptedFabric carry(String node, int port) {
    return fabric.set(node, port, "port_xmit_data", 5_625_000_000_000L);
  }

  private void sweep(String... silent) {
    sweepAs(null, null, silent);
  }

  /** A quarter of an hour later. */
  private void sweepAs(String name, String load, String... silent) {
    cluster.pass(15);
    ScriptedFabric.store(
        cluster.store, fabric.read(cluster.clock.instant(), silent), Forwarding.NONE, name, load);
  }

  private List<String> findings() throws IOException {
    return cluster
        .json("sweep", "diff")
        .get("findings")
        .valueStream()
        .map(
            finding ->
                Stream.of("severity", "kind", "area", "host", "end", "switch", "switch_port")
                    .map(field -> finding.required(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  private void golden(String name, String... arguments) throws IOException {
    String text = cluster.text(arguments);
    Path file = GOLDEN.resolve(name + ".txt");
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(file, text);
    }
    assertThat(text).isEqualTo(Files.readString(file));
  }
}
