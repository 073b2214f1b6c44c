package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampler;
import io.bhealth.lsf.Dialect;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * From sysfs to the decision. A host that is diskless loses its state at each boot, so the poller
 * has to remember.
 */
@Integration
class AdapterChangesTest {
  private static final String OTHER_GUID = "fe80:0000:0000:0000:a088:c203:0000:beef";

  @TempDir Path dir;
  private final List<SimHost> hosts = new ArrayList<>();
  private PollerRig rig;
  private String hostKeys = "";
  private int boots;

  private void cluster(int size, int ports, String keys) throws Exception {
    hostKeys = keys;
    rig = new PollerRig(dir, Dialect.IBM, size, "closing: {max_share: 100%}\nhost: {" + keys + "}");
    for (int n = 1; n <= size; n++) {
      hosts.add(
          new SimHost(
              dir.resolve("n" + n), SimCluster.BUILT, "n" + n, n, ports, rig.clock.instant()));
    }
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPortKeepsItsBestThroughRenumberingAndANewCard(boolean diskless) throws Exception {
    cluster(4, 2, "");
    hosts.forEach(host -> host.port(1).link(100, 4));
    look();
    reboot(diskless);
    for (SimHost host : hosts.subList(0, 2)) {
      // The slow card gets the fast one's address, and its name.
      host.port(0).moveTo("0000:08:00.0").rename("mlx5_2");
      host.port(1).moveTo("0000:18:00.0").rename("mlx5_0");
    }
    hosts.subList(2, 4).forEach(host -> host.port(0).write("gids/0", OTHER_GUID).rename("ibp24s0"));
    port(2, 0).link(200, 2);
    port(4, 0).link(200, 2);
    look();

    assertThat(findings())
        .containsExactly("n2 link-degraded mlx5_2/1", "n4 link-degraded ibp24s0/1");
    assertThat(changes("n1"))
        .containsExactlyInAnyOrder(
            "rebooted",
            "renamed from mlx5_0/1",
            "renamed from mlx5_1/1",
            "now at PCI address 0000:08:00.0, was at 0000:18:00.0",
            "now at PCI address 0000:18:00.0, was at 0000:28:00.0");
    assertThat(changes("n3"))
        .contains("another adapter: GUID 0xa088c2030000beef, was 0xa088c20300000030");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theAdapterThatIsGoneIsNamedThoughTheOthersMoveUp(boolean diskless) throws Exception {
    cluster(1, 3, "");
    look();
    reboot(diskless);
    port(1, 0).remove();
    port(1, 1).rename("mlx5_0");
    port(1, 2).rename("mlx5_1");
    look();
    look();

    assertThat(rig.actions()).containsExactly("close n1");
    assertThat(findings()).containsExactly("n1 link-down mlx5_0@0000:18:00.0/1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void errorsAddUpByPortAndNotByName(boolean diskless) throws Exception {
    cluster(2, 2, "");
    look();
    hosts.forEach(host -> host.port(0).raise("symbol_error", 80));
    look();
    reboot(diskless);
    hosts.forEach(AdapterChangesTest::swapNames);
    look();
    port(1, 1).raise("symbol_error", 80);
    port(2, 0).raise("symbol_error", 80);
    look();

    assertThat(rig.actions()).containsExactly("close n2");
    assertThat(rig.json("replay --since 1d").toString())
        .contains("\"n2\"")
        .doesNotContain("\"n1\"");
  }

  @Test
  void aPortDoesNotInheritTheCompanyThatItsNameFlappedIn() throws Exception {
    cluster(9, 2, "");
    look();
    hosts.subList(0, 5).forEach(host -> host.port(0).raise("link_downed", 1));
    look();
    reboot(false);
    swapNames(hosts.get(0));
    look();
    for (int host : List.of(1, 6, 7, 8, 9)) {
      port(host, 1).raise("link_downed", 1);
      port(host, 1).raise("symbol_error", 5000);
    }
    look();

    assertThat(rig.actions()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anExclusionFollowsItsAdapter(boolean diskless) throws Exception {
    cluster(2, 2, "exclude_devices: [mlx5_1]");
    look();
    reboot(diskless);
    for (SimHost host : hosts) {
      host.port(0).rename("ibp24s0");
      host.port(1).rename("ibp40s0");
    }
    look();
    port(1, 1).down();
    port(2, 0).down();
    look();

    assertThat(findings()).containsExactly("n2 link-down ibp24s0/1");
  }

  @Test
  void aPortMadeEthernetOrBondedIsAnotherLink() throws Exception {
    cluster(3, 2, "");
    for (SimHost host : hosts.subList(1, 3)) {
      host.port(1).moveTo("0000:18:00.1");
      host.ports().forEach(port -> port.ethernet().link(100, 4).carry(Duration.ofMinutes(1), 0.5));
    }
    look();
    reboot(false);
    port(1, 1).ethernet().link(100, 4);
    port(2, 0).rename("mlx5_bond_0");
    port(2, 1).remove();
    port(3, 1).remove();
    look();

    assertThat(findings()).containsExactly("n3 link-down mlx5_1/1");
    assertThat(changes("n1")).contains("changed from InfiniBand to Ethernet");
  }

  @Test
  void anAdapterIsNotMissedBeforeItsDriverHasHadTimeToLoad() throws Exception {
    cluster(2, 1, "");
    look();
    reboot(false);
    hosts.forEach(host -> host.port(0).remove());
    sample();
    rig.poll();
    assertThat(rig.actions()).isEmpty();

    port(1, 0).plugIn();
    look();
    assertThat(rig.actions()).containsExactly("close n2");
  }

  @Test
  void aRuleAsksNoLanesOfEthernetAndHoldsFdr10() throws Exception {
    cluster(4, 1, "");
    rig.configure(
        "closing: {max_share: 100%}\nlinks: [{hosts: 'n[1-2]', ports: [mlx5_0/1], rate: 100, width: 4}, {hosts: '*', rate: 40}]");
    port(1, 0).ethernet().link(100, 2);
    port(2, 0).link(100, 2);
    port(3, 0).link(40, 4);
    port(4, 0).write("rate", "40 Gb/sec (4X FDR10)");
    look();
    port(4, 0).link(40, 4);
    look();

    assertThat(findings())
        .containsExactly("n2 link-degraded mlx5_0/1", "n4 link-degraded mlx5_0/1");
  }

  @Test
  void aBetterLinkBecomesTheBestOnceItIsSeenAgain() throws Exception {
    cluster(2, 1, "");
    look();
    hosts.forEach(host -> host.port(0).link(800, 4));
    look();
    port(1, 0).link(400, 4);
    look();
    port(2, 0).link(400, 4);
    look();

    assertThat(rig.actions()).containsExactly("close n2");
  }

  @Test
  void oneWildCounterReadingIsNoRise() throws Exception {
    cluster(4, 1, "");
    hosts.forEach(
        host -> host.port(0).raise("symbol_error", 30_000).carry(Duration.ofDays(1), 0.5));
    long sent = port(3, 0).read("port_xmit_data");
    look();
    port(1, 0).set("symbol_error", 0xffff_ffffL);
    port(2, 0).set("symbol_error", -1);
    hosts
        .subList(2, 4)
        .forEach(host -> host.port(0).set("symbol_error", 0).set("port_xmit_data", 0));
    look();
    hosts.forEach(host -> host.port(0).set("symbol_error", 30_000));
    port(3, 0).set("port_xmit_data", sent);
    // This one's driver really was reloaded.
    port(4, 0).carry(Duration.ofMinutes(5), 1);
    look();

    assertThat(rig.actions()).containsExactly("close n4");
  }

  @Test
  void aHostThatIsRenamedInAnIncidentIsReopenedWithTheRest() throws Exception {
    cluster(6, 1, "");
    look();
    hosts.forEach(host -> host.port(0).down().raise("link_downed", 1).raise("symbol_error", 500));
    look();
    assertThat(rig.actions()).contains("close n1");

    reboot(false);
    hosts.forEach(host -> host.port(0).rename("ibp24s0"));
    look();
    assertThat(rig.actions()).noneMatch(action -> action.startsWith("open"));
    hosts.forEach(host -> host.port(0).link(400, 4));
    look();
    look();

    assertThat(hosts).allMatch(host -> rig.lsf.status(host.name()).equals("ok"));
    assertThat(findings()).isEmpty();
    assertThat(rig.json("incidents")).hasSize(1);
  }

  @Test
  void theHistoryIsTheSameInWhateverOrderRecordsCome() throws Exception {
    cluster(1, 3, "");
    port(1, 1).remove();
    port(1, 2).virtualFunctionOf(port(1, 0));
    look();
    reboot(false);
    port(1, 1).plugIn();
    pass(5);
    sample();
    Path held;
    try (Stream<Path> files = Files.list(rig.config.spoolDir())) {
      held = files.filter(file -> file.toString().endsWith(".rec")).findFirst().orElseThrow();
    }
    Files.move(held, dir.resolve("held"));
    port(1, 2).remove();
    look();
    Files.move(dir.resolve("held"), held);
    look();

    assertThat(changes("n1"))
        .containsExactly(
            "rebooted",
            "new adapter: GUID 0xa088c20300000011 at 0000:28:00.0",
            "no longer there, and not expected: virtual, GUID 0xa088c20300000012 at 0000:38:00.0");
  }

  @Test
  void aSweepShowsThatACableWasMoved() throws Exception {
    cluster(0, 0, "");
    rig.lsf.addHost("n1");
    ScriptedFabric fabric = new ScriptedFabric(2);
    rig.poll(rig.host("n1").guid(fabric.guid("n1")).sample());
    rig.sweep(fabric);
    rig.pass(10);
    rig.sweep(fabric.swap("n1", "n6"));
    rig.pass(10);
    rig.sweep(fabric);
    rig.poll();

    assertThat(changes("n1")).containsExactly("now cabled to leaf2 port 2, was to leaf1 port 1");
    assertThat(rig.actions()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLinkThatMovesToAnotherPortIsNotMissedUnlessItIsSlower(boolean diskless) throws Exception {
    cluster(4, 3, "");
    hosts.forEach(host -> host.port(1).down());
    hosts.subList(0, 2).forEach(host -> host.port(1).remove());
    look();
    reboot(diskless);
    for (int host : List.of(1, 2)) {
      port(host, 0).remove();
      port(host, 1).plugIn();
    }
    port(3, 0).down();
    port(4, 0).down();
    port(1, 1).link(400, 4);
    port(2, 1).link(200, 4);
    port(3, 1).link(400, 4);
    look();
    look();
    assertThat(findings()).containsExactly("n2 link-down mlx5_0/1", "n4 link-down mlx5_0/1");

    port(3, 1).link(200, 2);
    look();
    assertThat(findings()).contains("n3 link-degraded mlx5_1/1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCardThatComesUpAsEthernetWithNoLinkStillOwesOne(boolean diskless) throws Exception {
    cluster(2, 1, "");
    look();
    reboot(diskless);
    hosts.forEach(
        host ->
            host.port(0)
                .write("gids/0", OTHER_GUID.replace("beef", "bee" + host.name().substring(1)))
                .ethernet()
                .down());
    look();
    port(2, 0).link(100, 4);
    look();
    assertThat(findings()).containsExactly("n1 link-down mlx5_0/1");
  }

  @Test
  void anotherMachineUnderTheNameDoesNotOweTheOldOnesSecondCard() throws Exception {
    cluster(2, 2, "");
    look();
    reboot(true);
    hosts.forEach(host -> host.port(1).remove());
    port(1, 0).write("gids/0", OTHER_GUID);
    look();
    assertThat(findings()).containsExactly("n2 link-down mlx5_1/1");
  }

  @Test
  void aRestoredStateUndoesNoAcceptanceAndRepeatsNoRename() throws Exception {
    cluster(2, 2, "");
    look();
    for (SimHost host : hosts) {
      Files.copy(stateOf(host), dir.resolve(host.name() + ".snapshot"));
    }
    reboot(false);
    port(1, 1).remove();
    port(2, 0).rename("ibp24s0");
    pass(5);
    take(hosts.get(0), new Occasion.Accept());
    look();
    port(2, 0).raise("symbol_error", 80);
    look();

    for (SimHost host : hosts) {
      Files.move(
          dir.resolve(host.name() + ".snapshot"),
          stateOf(host),
          StandardCopyOption.REPLACE_EXISTING);
    }
    look();
    port(2, 0).raise("symbol_error", 80);
    look();
    assertThat(findings()).containsExactly("n2 physical-errors ibp24s0/1");
  }

  @Test
  void acceptingMakesARuleMeanTodaysNames() throws Exception {
    cluster(2, 2, "");
    look();
    reboot(false);
    hosts.forEach(AdapterChangesTest::swapNames);
    look();
    rig.configure(
        "closing: {max_share: 100%}\nlinks: [{hosts: '*', ports: [mlx5_0/1], severity: warn}]");
    for (SimHost host : hosts) {
      take(host, new Occasion.Accept());
    }
    port(1, 1).down();
    port(2, 0).down();
    look();
    assertThat(rig.actions()).containsExactly("close n2");
  }

  @ParameterizedTest
  @CsvSource({"mlx5_1, false", "0000:28:00.0, false", "0000:28:00.0, true"})
  void anExclusionOutlivesASwapOfNames(String excluded, boolean diskless) throws Exception {
    cluster(2, 2, "exclude_devices: ['" + excluded + "']");
    look();
    reboot(diskless);
    hosts.forEach(AdapterChangesTest::swapNames);
    look();
    port(1, 1).down();
    port(2, 0).down();
    look();
    assertThat(findings()).containsExactly("n2 link-down mlx5_1/1");
  }

  @Test
  void aPortThatADisklessHostLeavesUnreadByMistakeIsUnknown() throws Exception {
    cluster(1, 2, "exclude_devices: [mlx5_1]");
    look();
    reboot(true);
    swapNames(hosts.get(0));
    look();
    assertThat(findings()).containsExactly("n1 unmeasured mlx5_1/1");
  }

  @Test
  void aQuietPortsZerosAndAnAnswerOfAllOnesAreNoRise() throws Exception {
    cluster(3, 1, "");
    hosts.forEach(host -> host.port(0).set("symbol_error", 5000).set("port_xmit_data", 1_000_000));
    look();
    port(1, 0).set("symbol_error", 0).set("port_xmit_data", 0);
    port(2, 0).set("symbol_error", 65_535).set("link_downed", 255).set("port_xmit_data", -1);
    port(3, 0).set("symbol_error", 65_535);
    look();
    hosts
        .subList(0, 2)
        .forEach(
            host ->
                host.port(0)
                    .set("symbol_error", 5000)
                    .set("link_downed", 0)
                    .set("port_xmit_data", 1_000_000));
    look();
    assertThat(rig.actions()).containsExactly("close n3");
  }

  private static void swapNames(SimHost host) {
    host.port(0).rename("spare");
    host.port(1).rename("mlx5_0");
    host.port(0).rename("mlx5_1");
  }

  private Path stateOf(SimHost host) {
    return host.directory().resolve("state" + boots + "/state.json");
  }

  private SimPort port(int host, int index) {
    return hosts.get(host - 1).port(index);
  }

  private void reboot(boolean diskless) {
    hosts.forEach(SimHost::reboot);
    rig.pass(2);
    boots += diskless ? 1 : 0;
  }

  private void pass(int minutes) {
    rig.pass(minutes);
    hosts.forEach(host -> host.advance(Duration.ofMinutes(minutes)));
  }

  /** Five minutes later, every host is sampled and the poller has a round. */
  private void look() throws Exception {
    pass(5);
    sample();
    rig.poll();
  }

  private void sample() throws Exception {
    for (SimHost host : hosts) {
      take(host, new Occasion.Report());
    }
  }

  private void take(SimHost host, Occasion occasion) throws Exception {
    Files.writeString(
        host.configFile(),
        "spool_dir: ../spool\nkey_file: ../key\n"
            + SimHost.settings("reset: never, " + SimHost.PATIENT + ", " + hostKeys)
                .replace("state_dir: state", "state_dir: state" + boots));
    new Sampler(ConfigFile.read(host.configFile()), new ProcessRunner(), warning -> {})
        .sample(occasion);
  }

  private List<String> findings() throws IOException {
    return rig.json("hosts")
        .valueStream()
        .flatMap(host -> host.get("findings").valueStream())
        .map(
            finding ->
                finding.get("host").asText()
                    + " "
                    + finding.get("kind").asText()
                    + " "
                    + finding.get("port").asText())
        .sorted()
        .toList();
  }

  private List<String> changes(String host) throws IOException {
    return rig.json("host " + host)
        .get("changes")
        .valueStream()
        .map(change -> change.get("message").asText())
        .toList();
  }
}
