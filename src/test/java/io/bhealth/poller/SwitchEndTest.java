package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static io.bhealth.testing.ScriptedHost.HALF;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Judges;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostReport;
import io.bhealth.report.text.HostText;
import io.bhealth.report.text.Style;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Integration
class SwitchEndTest {
  @TempDir Path dir;
  private final ScriptedFabric fabric = new ScriptedFabric(2);
  private PollerRig rig;
  private ScriptedHost n5;

  @BeforeEach
  void cluster() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 8, "closing: {max_share: 100%}");
    n5 = rig.host("n5").guid(fabric.guid("n5"));
    rig.pass(10);
    rig.poll(n5.sample());
    sweep();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  /** Ten minutes later. */
  private void sweep(String... silent) {
    rig.pass(10);
    rig.sweep(fabric, silent);
    rig.poll();
  }

  @Test
  void errorsAtTheSwitchCloseTheHostThatTheGuidNames() {
    fabric.describe("n5", "n6 mlx5_0").set("leaf2", 1, "symbol_error", 500);
    sweep();
    assertThat(rig.actions()).containsExactly("close n5");
    assertThat(rig.lsf.comment("n5"))
        .isEqualTo("bhealth - mlx5_0/1 symbol_error 500 in 10 min at leaf2 port 1");
  }

  @Test
  void aDescriptionNamesOnlyAHostWhoseRecordsGiveNoGuid() {
    fabric.describe("n6", "n5 mlx5_1").set("leaf2", 2, "symbol_error", 500);
    fabric
        .describe("n7", "MT4129 ConnectX7   Mellanox Technologies")
        .set("leaf2", 3, "symbol_error", 500);
    fabric.describe("n8", "n8 HCA-1").set("leaf2", 4, "symbol_error", 500);
    sweep();
    assertThat(rig.actions()).containsExactly("close n8");
  }

  @Test
  void theReportOfAHostWithNoRecordsShowsItsSwitchEnd() {
    fabric.set("leaf2", 4, "symbol_error", 500);
    sweep();
    HostReport report =
        rig.store.read(
            tables ->
                new HostQuery(tables, Judges.ofHosts(rig.config), rig.clock.instant())
                    .report("n8", null));
    assertThat(HostText.of(report, new Style(ZoneOffset.UTC, false), false))
        .contains(
            "Cabled     mlx5_0/1 to leaf2 port 4",
            "Only the switch end up to the sweep of 2026-01-05 08:30:00 UTC",
            "leaf2 port 4  symbol_error  500 in 10 min on an idle link")
        .doesNotContain("1970", "no port that is up");
  }

  @Test
  void theTwoEndsAreNeverAdded() {
    fabric.set("leaf2", 1, "symbol_error", 70).set("n5", 1, "symbol_error", 70);
    rig.poll(n5.raise("symbol_error", 70).sample());
    sweep();
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void sweepsAddUpToTheWorstHourThroughAForeignReset() {
    fabric.set("leaf2", 1, "symbol_error", 100);
    sweep();
    fabric.set("leaf2", 1, "symbol_error", 19);
    sweep();
    assertThat(rig.actions()).isEmpty();
    fabric.set("leaf2", 1, "symbol_error", 20);
    sweep();
    assertThat(rig.lsf.comment("n5")).contains("symbol_error at least 120 in 30 min");
  }

  @Test
  void anOpeningSpendsWhatSweepsSaw() {
    fabric.set("leaf2", 1, "symbol_error", 500).link("leaf2", 1, HALF);
    sweep();
    rig.lsf.openByAdministrator("n5");
    rig.poll();
    sweep();
    assertThat(rig.actions()).containsExactly("close n5", "open n5");
  }

  @Test
  void aRebootIsNoFlap() {
    rig.pass(5);
    fabric.set("leaf2", 1, "link_downed", 3).set("leaf2", 1, "symbol_error", 900);
    sweep();
    rig.poll(n5.rebootDiskless().sample());
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void aRebootThatSpansASweepLeavesNoErrorsBehind() {
    fabric.link("leaf2", 1, DOWN).set("leaf2", 1, "link_downed", 1);
    sweep();
    rig.pass(2);
    n5.rebootDiskless();
    fabric.link("leaf2", 1, FULL).set("leaf2", 1, "symbol_error", 900);
    sweep();
    rig.poll(n5.sample());
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void aHostDoesNotInheritTheErrorsOfThePortThatItMovedTo() {
    fabric.set("leaf2", 2, "symbol_error", 900).swap("n5", "n6");
    sweep();
    rig.poll(n5.sample());
    assertThat(rig.actions()).isEmpty();

    fabric.set("leaf2", 2, "symbol_error", 1400);
    sweep();
    assertThat(rig.lsf.comment("n5")).contains("symbol_error 500", "leaf2 port 2");
  }

  @Test
  void aDescriptionThatTwoAdaptersShareNamesNoHost() {
    fabric.describe("n7", "n6 mlx5_0").set("leaf2", 3, "symbol_error", 500);
    sweep();
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void aRackThatRebootsIsNotItsSwitchRestarting() {
    for (int port = 1; port <= 4; port++) {
      fabric.set("leaf1", port, "link_downed", 1);
    }
    Sweep sweep = rig.sweep(fabric.set("leaf1", 7, "symbol_error", 500));
    assertThat(sweep.restarted()).isEmpty();
    assertThat(sweep.ports().get(fabric.end("leaf1", 7)).odometer().get("symbol_error").total())
        .isEqualTo(500);
  }

  @Test
  void aRestartShowsInItsUplinksWhenItsHostsHaveResetTheirCounters() {
    fabric.set("spine1", 2, "link_downed", 1);
    assertThat(rig.sweep(fabric).restarted()).isEmpty();
    rig.pass(5);
    fabric.set("spine1", 2, "link_downed", 2).set("spine2", 2, "link_downed", 1);
    assertThat(rig.sweep(fabric).restarted()).containsExactly(fabric.guid("leaf2"));
  }

  @Test
  void aRestartThatSpansASweepIsSeenAtTheNext() {
    List<String> spines = List.of("spine1", "spine2");
    spines.forEach(spine -> fabric.link(spine, 2, DOWN).set(spine, 2, "link_downed", 1));
    rig.sweep(fabric, "leaf2");
    rig.pass(5);
    spines.forEach(spine -> fabric.link(spine, 2, FULL));
    assertThat(rig.sweep(fabric).restarted()).containsExactly(fabric.guid("leaf2"));
  }

  @Test
  void aFlapCountsOnceTheHostShowsThatItStayedUp() {
    fabric.set("leaf2", 1, "link_downed", 2);
    sweep();
    assertThat(rig.actions()).isEmpty();
    rig.poll(n5.sample());
    assertThat(rig.actions()).containsExactly("close n5");
  }

  @Test
  void aSwitchsRestartIsNoFlap() {
    for (int port : new int[] {1, 2, 3, 4, 7, 8}) {
      fabric.set("leaf2", port, "link_downed", 2);
    }
    sweep();
    rig.poll(n5.sample());
    assertThat(rig.actions()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, 0, true", "true, 500, false", "false, 0, false"})
  void errorsAsALinkFallsKeepAHostClosedUnlessItsSwitchRestarted(
      boolean restart, int laterErrors, boolean reopens) {
    rig.pass(1);
    rig.poll(n5.link(DOWN).raise("link_downed", 1).raise("symbol_error", 9000).sample());
    assertThat(rig.actions()).containsExactly("close n5");
    rig.pass(3);
    rig.poll(n5.link(FULL).sample());
    for (int port : restart ? List.of(1, 2, 3, 4, 7, 8) : List.of(1)) {
      fabric.set("leaf2", port, "link_downed", 1);
    }
    sweep();
    if (laterErrors > 0) {
      n5.raise("symbol_error", laterErrors);
    }
    rig.poll(n5.sample());
    assertThat(rig.actions().contains("open n5")).isEqualTo(reopens);
    rig.pass(70);
    rig.poll(n5.sample());
    assertThat(rig.actions()).hasSize(reopens ? 2 : 1);
  }

  @Test
  void aDownLinkFailsOnlyWhenItOutlastsAReboot() {
    fabric.link("leaf2", 1, DOWN);
    sweep();
    assertThat(rig.actions()).isEmpty();
    sweep();
    assertThat(rig.actions()).containsExactly("close n5");
  }

  @Test
  void aSweepFromASlowRebootClosesNothingOnceTheHostIsBack() {
    rig.lsf.setStatus("n5", "unavail");
    fabric.link("leaf2", 1, DOWN);
    sweep();
    sweep();
    rig.pass(2);
    rig.lsf.setStatus("n5", "ok");
    rig.poll();
    assertThat(rig.actions()).isEmpty();
    sweep();
    assertThat(rig.actions()).containsExactly("close n5");
  }

  @Test
  void theHostsNewerViewOfItsLinkHolds() {
    rig.pass(10);
    rig.sweep(fabric.link("leaf2", 1, HALF));
    rig.pass(1);
    rig.poll(n5.link(FULL).sample());
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void anAcceptedChangeHoldsAtTheSwitchToo() {
    rig.poll(n5.link(HALF).accept());
    fabric.link("leaf2", 1, HALF);
    sweep();
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void aSilentSwitchTakesNoLinkDown() {
    sweep("leaf2");
    sweep("leaf2");
    sweep();
    assertThat(rig.actions()).isEmpty();
    List<CableStep> steps =
        rig.store.read(
            tables -> tables.cables().stepsBetweenSwitches(Instant.EPOCH, rig.clock.instant()));
    assertThat(steps).isEmpty();
  }

  @Test
  void congestionAndBadUplinksCloseNothing() {
    fabric
        .set("leaf2", 1, "port_xmit_wait", 4_000_000_000L)
        .set("leaf2", 1, "port_xmit_discards", 9000)
        .set("leaf2", 7, "symbol_error", 9000);
    sweep();
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void aSweepIsReadBackAsStored() {
    fabric
        .set("leaf1", 1, "symbol_error", 65535)
        .set("leaf1", 7, "port_xmit_data", -5)
        .link("leaf1", 2, DOWN);
    Sweep stored = rig.sweep(fabric, "n3");
    Sweep read = rig.store.read(tables -> tables.sweeps().load(tables.sweeps().latest(1).get(0)));
    assertThat(read).isEqualTo(stored);
  }
}
