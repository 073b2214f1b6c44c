package io.bhealth.congestion;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Delta;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.Forwarding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TreeFinderTest {
  private static final Delta FILLED = Delta.of(0xffffffffL, true);

  private final DrawnFabric fabric = new DrawnFabric();

  @Test
  void aFullFabricThatDoesNotWaitHasNoTree() {
    Congestion found = fabric.set("leaf1", 5, 0.95, 0).set("leaf2", 1, 0.95, 0.001).find();
    assertThat(found.trees()).isEmpty();
    assertThat(found.throughputGbps())
        .isCloseTo(190 + 11 * 20, org.assertj.core.data.Offset.offset(0.1));
  }

  @Test
  void anIncastIsTheReceiversThoughItsQueueStandsAtTheSpine() {
    Congestion found = incast().find();
    assertThat(roots(found)).containsExactly("OVERSUBSCRIBED_RECEIVER leaf2 port 1 HIGH");
    assertThat(victims(found, 0)).containsExactly("leaf1 port 5", "leaf3 port 5", "h11");
  }

  @Test
  void aFullUplinkIsUnbalancedOnlyWhileTheOtherHasRoom() {
    fabric.set("leaf1", 5, 0.95, 0).set("h11", 1, 0.5, 0.4).set("h12", 1, 0.5, 0.4);
    assertThat(roots(fabric.find())).containsExactly("UNBALANCED_ROUTING leaf1 port 5 HIGH");
    assertThat(fabric.find().trees().get(0).spreads()).isFalse();
    assertThat(roots(fabric.set("leaf1", 6, 0.7, 0).find()))
        .containsExactly("OVERLOADED_LINK leaf1 port 5 HIGH");
  }

  @Test
  void twoRootsOnOneLeafKeepTheirOwnVictims() {
    fabric.set("leaf2", 1, 0.2, 0.7).set("spine1", 2, 0.2, 0.8).set("leaf1", 5, 0.2, 0.9);
    fabric.set("leaf2", 2, 0.2, 0.7).set("spine2", 2, 0.2, 0.8);
    Congestion found = fabric.find();
    assertThat(roots(found))
        .containsExactly("SLOW_RECEIVER leaf2 port 1 HIGH", "SLOW_RECEIVER leaf2 port 2 HIGH");
    assertThat(victims(found, 0)).containsExactly("spine1 port 2", "leaf1 port 5");
    assertThat(victims(found, 1)).containsExactly("spine2 port 2");
  }

  @Test
  void aBusyReceiverBesideATreeIsDoubted() {
    fabric.set("leaf2", 1, 0.2, 0.7).set("spine1", 2, 0.3, 0.6).set("leaf2", 3, 0.9, 0);
    assertThat(roots(fabric.find()))
        .containsExactly(
            "SLOW_RECEIVER leaf2 port 1 HIGH", "OVERSUBSCRIBED_RECEIVER leaf2 port 3 LOW");
  }

  @Test
  void filledCountersAloneGiveLowConfidence() {
    fabric.set("leaf2", 1, 0.2, FILLED).set("spine1", 2, 0.2, FILLED);
    assertThat(roots(fabric.find())).containsExactly("SLOW_RECEIVER leaf2 port 1 LOW");
  }

  @Test
  void countersFilledEverywhereNameNoRoot() {
    for (int leaf = 1; leaf <= 3; leaf++) {
      fabric.set("spine1", leaf, 0.3, FILLED);
      for (int port = 1; port <= 6; port++) {
        fabric.set("leaf" + leaf, port, 0.3, FILLED);
      }
    }
    assertThat(fabric.find().trees()).isEmpty();
    assertThat(fabric.find().unexplained()).isEqualTo(21);
  }

  @Test
  void victimsOfAnUnmeasuredRootAreNotBlamed() {
    Congestion found =
        fabric
            .set("leaf2", 1, 0.1, Delta.UNKNOWN)
            .set("leaf2", 3, 0.5, 0)
            .set("spine1", 2, 0.3, 0.6)
            .set("leaf1", 5, 0.3, 0.6)
            .find();
    assertThat(found.trees()).isEmpty();
    assertThat(found.unexplained()).isEqualTo(2);
    assertThat(found.unmeasured()).isEqualTo(1);
  }

  @Test
  void withoutTablesTheCablingIsFollowedWithLessConfidence() {
    Congestion found = incast().find(Forwarding.NONE, true);
    assertThat(roots(found)).containsExactly("OVERSUBSCRIBED_RECEIVER leaf2 port 1 MEDIUM");
    assertThat(found.trees().get(0).doubts()).containsExactly(Doubt.PARTIAL_SWEEP, Doubt.NO_ROUTES);
  }

  @Test
  void aBurstIsLaidAtTheBusiestWayOn() {
    fabric.set("leaf1", 5, 0.4, 0).set("h11", 1, 0.2, 0.2);
    assertThat(roots(fabric.find())).containsExactly("UNBALANCED_ROUTING leaf1 port 5 LOW");
  }

  @Test
  void aJobFeedsARootOnlyInItsDirectionAndWithEnoughTraffic() {
    Congestion window = fabric.set("leaf1", 5, 0.95, 0).set("h11", 1, 0.5, 0.4).find();
    FabricEnd root = new FabricEnd("leaf1", 5);
    assertThat(part(window, root, 200, true)).hasValue("FEEDS HIGH");
    assertThat(part(window, root, 5, true)).hasValue("SUFFERS HIGH");
    assertThat(part(window, new FabricEnd("spine1", 1), 200, true)).hasValue("SUFFERS HIGH");
    assertThat(part(window, root, 0, true)).isEmpty();
  }

  @Test
  void aJobHeldUpByStorageMayBeWritingToIt() {
    Congestion window = incast().find();
    FabricEnd uplink = new FabricEnd("leaf1", 5);
    assertThat(part(window, uplink, 200, true)).hasValue("SUFFERS HIGH");
    assertThat(part(window, uplink, 200, false)).hasValue("SUFFERS LOW");
  }

  private DrawnFabric incast() {
    return fabric
        .set("leaf2", 1, 0.95, 0)
        .set("spine1", 2, 0.95, 0)
        .set("leaf1", 5, 0.5, 0.4)
        .set("leaf3", 5, 0.5, 0.4)
        .set("h11", 1, 0.3, 0.6);
  }

  /** Of a job on h11. */
  private static Optional<String> part(
      Congestion window, FabricEnd exit, int busySeconds, boolean jobHost) {
    Footprint job =
        new Footprint(
            DrawnFabric.START,
            DrawnFabric.END,
            Set.of(new FabricEnd("leaf1", 1)),
            Set.of(exit),
            true,
            Duration.ofSeconds(busySeconds),
            false,
            false,
            false);
    return PartJudge.judge(window, window.trees().get(0), job, port -> jobHost)
        .map(part -> part.role() + " " + part.confidence());
  }

  private static List<String> roots(Congestion found) {
    return found.trees().stream()
        .map(tree -> tree.kind() + " " + tree.root().from() + " " + tree.confidence())
        .toList();
  }

  private static List<String> victims(Congestion found, int tree) {
    return found.trees().get(tree).victims().stream()
        .map(victim -> victim.from().toString())
        .toList();
  }
}
