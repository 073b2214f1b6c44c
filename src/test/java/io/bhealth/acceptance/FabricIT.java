package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.Ibsim;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built commands on ibsim, with the real OpenSM and infiniband-diags. */
class FabricIT {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Hosts n01 to n04 are on leaf01, and n05 to n08 on leaf02. Port 5 of each is its uplink. */
  private final FatTree tree = new FatTree(8, 4, 1);

  @TempDir Path folder;
  private SimCluster cluster;
  private Ibsim fabric;

  @BeforeEach
  void cluster() {
    Requires.that(Ibsim.isInstalled(), "ibsim, OpenSM or infiniband-diags is not installed");
    cluster =
        new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, 8, 1, Duration.ZERO)
            .configure("closing: {max_share: 100%}");
  }

  @AfterEach
  void stopFabric() {
    if (fabric != null) {
      fabric.close();
    }
  }

  @Test
  void errorsAtALeafsPortCloseTheHostThatTheGuidNamesAndNoOther() {
    tree.describe("n05", "n06 HCA-1");
    startFabric();
    fabric.set("leaf01", 2, "SymbolErrorCounter", 40_000);
    sweep();
    start("4711", "n05");
    fabric.set("leaf02", 1, "SymbolErrorCounter", 500);
    finish("4711");
    sweep("--load", "job 4711");
    cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n05");
    assertThat(cluster.changesAsked()).singleElement().asString().contains("leaf02 port 1");
    assertThat(findings("sweep", "diff"))
        .containsExactly("fail physical-errors n05 switch leaf02 1");
    assertThat(findings("job", "4711")).containsExactly("fail physical-errors n05 switch leaf02 1");
  }

  @Test
  void anExemptedSwitchSparesItsHostsAndNoOthers() {
    startFabric();
    sweep();
    cluster.poll();
    JsonNode made =
        cluster.query("exempt", "--switch", "leaf01", "--for", "1h", "--reason", "firmware");
    assertThat(made.get("matching_hosts"))
        .map(JsonNode::asText)
        .containsExactly("n01", "n02", "n03", "n04");
    fabric.width("leaf01", 2, 2).width("leaf02", 2, 2);
    sweep();
    cluster.poll();
    assertThat(cluster.closedHosts())
        .as(() -> cluster.bhealth("sweep", "diff") + "\n" + cluster.bhealth("host", "n06"))
        .containsExactly("n06");

    cluster.bhealth("exempt", "--switch", "leaf01", "--end").ok();
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n02", "n06");
  }

  @Test
  void aHostWithNoRecordsIsFoundByDescriptionAndItsSwitchByTheNameMap() throws IOException {
    tree.describe("leaf02", "Quantum Mellanox Technologies");
    Path map =
        Files.writeString(folder.resolve("names"), tree.guid("leaf02") + " \"rack2-leaf\"\n");
    cluster.configureManagement("sweep: {node_name_map: '" + map + "'}");
    startFabric();
    sweep();
    fabric.set("leaf02", 3, "PortRcvErrors", 500);
    sweep();
    cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n07");
    assertThat(findings("sweep", "diff"))
        .containsExactly("fail physical-errors n07 switch rack2-leaf 3");
  }

  @Test
  void narrowSlowAndLostLinksAreFoundWithNoCounterMoving() {
    tree.link("leaf02", 1, FatTree.up(50, 1))
        .link("leaf02", 2, FatTree.up(100, 2))
        .link("leaf02", 3, FatTree.up(100, 4));
    startFabric();
    sweep();
    fabric.width("leaf01", 2, 2).unlink("leaf01", 3);
    sweep();

    JsonNode found = cluster.query("sweep", "diff").get("findings");
    assertThat(Answers.rows(found, "severity", "kind", "host", "summary"))
        .containsExactly(
            "fail link-down n03 link DOWN",
            "fail link-degraded n02 100 Gb/s expected 200",
            "warn link-degraded n05 50 Gb/s (1X) among 200",
            "warn link-degraded n06 100 Gb/s (2X) among 200",
            "warn link-degraded n07 100 Gb/s (4X) among 200");
    cluster.poll();
    assertThat(cluster.closedHosts()).as("n03 may be rebooting").containsExactly("n02");
  }

  @Test
  void waitAndDiscardsOnAnUplinkCloseNothing() {
    startFabric();
    sweep();
    fabric
        .set("leaf01", 5, "PortXmitWait", 2_000_000_000)
        .set("leaf01", 5, "PortXmitDiscards", 420);
    sweep();
    cluster.poll();

    assertThat(cluster.changesAsked()).isEmpty();
    JsonNode found = cluster.query("sweep", "diff").get("findings");
    assertThat(Answers.rows(found, "kind", "area", "host", "switch", "switch_port", "counter"))
        .containsExactly(
            "congestion topology null leaf01 5 port_xmit_wait",
            "congestion topology null leaf01 5 port_xmit_discards");
  }

  @Test
  void aBadUplinkShowsInTheJobThatCrossesItAndNotInOneWithinALeaf() {
    startFabric();
    sweep();
    start("1", "n01", "n05");
    start("2", "n02", "n03");
    fabric.set("leaf01", 5, "SymbolErrorCounter", 900);
    finish("1");
    finish("2");
    sweep();
    cluster.poll();

    assertThat(cluster.changesAsked()).isEmpty();
    assertThat(findings("job", "1"))
        .singleElement()
        .asString()
        .endsWith("physical-errors null switch leaf01 5");
    assertThat(cluster.bhealth("job", "1").ok().stdout()).contains("on the job's routes");
    assertThat(findings("job", "2")).isEmpty();
  }

  @Test
  void withNoSubnetManagerTheSweepFailsAndNothingChanges() {
    fabric = Ibsim.withoutSubnetManager(folder.resolve("ibsim"), tree).serve(cluster);
    Ran beforeAny = cluster.bhealth("sweep");
    assertThat(beforeAny.exit()).isEqualTo(1);
    assertThat(beforeAny.stderr()).contains("subnet manager");

    fabric.startSubnetManager();
    sweep();
    fabric.stopSubnetManager();
    fabric.set("leaf02", 1, "SymbolErrorCounter", 500);
    assertThat(cluster.bhealth("sweep").exit()).isEqualTo(1);
    cluster.poll();

    assertThat(cluster.query("sweep", "list")).hasSize(1);
    assertThat(cluster.changesAsked()).isEmpty();
  }

  @Test
  void aSilentNodeMakesASweepPartialAndTakesNoLinkDown() {
    startFabric();
    sweep();
    fabric.console("Error \"n07\"[1] 100");
    assertThat(cluster.bhealth("sweep").exit()).isEqualTo(1);
    cluster.poll();

    assertThat(cluster.changesAsked()).isEmpty();
    assertThat(findings("sweep", "diff"))
        .isNotEmpty()
        .allMatch(row -> row.startsWith("warn unmeasured"));
  }

  @Test
  void aSwitchThatIsCutOffMakesSweepsPartialUntilItsLossIsAccepted() {
    startFabric();
    sweep();
    fabric.unlink("leaf02", 5);

    Ran lost = cluster.bhealth("sweep");

    assertThat(lost.exit()).isEqualTo(1);
    assertThat(lost.stdout()).startsWith("Stored partial sweep 2");
    assertThat(lost.stderr()).contains("could not reach switch leaf02; if that is meant");
    JsonNode cleared = cluster.bhealth("sweep", "--reset", "--json").json();
    assertThat(cleared.get("partial").asBoolean()).isTrue();
    assertThat(cleared.get("problems")).hasSize(1);
    cluster.poll();
    assertThat(cluster.query("host", "n05").get("health").asText()).isEqualTo("unknown");
    assertThat(cluster.changesAsked()).isEmpty();

    sweep("--accept");
    sweep();
  }

  @Test
  void aResetStoresTheTotalsFirstAndFreesAPinnedCounter() {
    startFabric();
    fabric.set("leaf02", 1, "SymbolErrorCounter", 65_535);
    sweep("--reset");
    assertThat(cluster.bhealth("sweep", "show", "--tsv").ok().stdout())
        .containsPattern("(?m)^leaf02\t1\t.*\t65535\t");
    assertThat(fabric.run("perfquery", "" + tree.lid("leaf02"), "1").ok().stdout())
        .containsPattern("SymbolErrorCounter:\\.+0\n");

    fabric.set("leaf02", 1, "SymbolErrorCounter", 300);
    sweep();
    JsonNode found = cluster.query("sweep", "diff").get("findings");
    assertThat(Answers.rows(found, "host", "amount", "lower_bound"))
        .containsExactly("n05 300 false");
  }

  @Test
  void thePollerSweepsByItself() throws IOException, InterruptedException {
    startFabric();
    sweep();
    fabric.set("leaf02", 4, "SymbolErrorCounter", 500);
    cluster.configureManagement("sweep: {interval: 1s}");
    Path log = folder.resolve("poller.log");
    Process poller =
        new ProcessBuilder(cluster.command("poll"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      Instant limit = Instant.now().plus(PATIENCE);
      while (cluster.closedHosts().isEmpty()) {
        assertThat(poller.isAlive() && Instant.now().isBefore(limit))
            .as(Files.readString(log))
            .isTrue();
        Thread.sleep(100);
      }
    } finally {
      // A tool that outlived the simulator would hang.
      List<ProcessHandle> tools = poller.descendants().toList();
      poller.destroyForcibly().waitFor();
      tools.forEach(ProcessHandle::destroyForcibly);
    }
    assertThat(cluster.closedHosts()).containsExactly("n08");
  }

  private void startFabric() {
    fabric = Ibsim.start(folder.resolve("ibsim"), tree).serve(cluster);
  }

  private void sweep(String... options) {
    cluster
        .bhealth(Stream.concat(Stream.of("sweep"), Stream.of(options)).toArray(String[]::new))
        .ok();
  }

  private void start(String job, String... hosts) {
    cluster.catchUp(0.4);
    cluster.start(job, hosts);
  }

  private void finish(String job) {
    cluster.catchUp(0.4);
    cluster.finish(job);
  }

  private List<String> findings(String... query) {
    return Answers.rows(
        cluster.query(query).get("findings"),
        "severity",
        "kind",
        "host",
        "end",
        "switch",
        "switch_port");
  }
}
