package io.bhealth.congestion.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bhealth.congestion.PortTraffic;
import io.bhealth.congestion.Tree;
import io.bhealth.congestion.TreeFinder;
import io.bhealth.congestion.tuning.Phase.Bystander;
import io.bhealth.congestion.tuning.Phase.HotSpot;
import io.bhealth.congestion.tuning.Phase.Kind;
import io.bhealth.congestion.tuning.Sample.Register;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The model against cases that can be worked out on paper. */
class CreditFabricTest {
  private static final int LONG = 1 << 18;
  private static final Instant LATER = Instant.EPOCH.plusSeconds(300);

  /** Host 4 sends to host 0, which takes a quarter of a link. Host 5 shares the way, to host 2. */
  private static final Phase SLOW =
      new Phase(
          Kind.SLOW_RECEIVER,
          60,
          List.of(new HotSpot(List.of(4), List.of(0), LONG, 0, 0.25)),
          List.of(new Bystander(5, 2, 0.5, 8)));

  @Test
  void theTimerCountsInTheHardwaresUnit() {
    ModelFlow flow = new ModelFlow(0, 1);
    // 100 times 1.024 microseconds is 625 packets of 4 KiB at 200 Gb/s.
    flow.slowDown(0, new Setting(15, 0, 2, 100));
    assertThat(flow.ccti(624)).isEqualTo(2);
    assertThat(flow.ccti(626)).isEqualTo(1);
    assertThat(flow.ccti(1251)).isZero();
  }

  @Test
  void eightStepsOfTheTableHalveAFlowsRate() {
    ModelFlow flow = new ModelFlow(0, 1);
    flow.backlog = 1000;
    flow.slowDown(0, new Setting(15, 0, 8, 1000));
    for (int slot = 0; slot < 1000; slot++) {
      if (flow.isReady(slot)) {
        flow.send(slot);
      }
    }
    assertThat(flow.backlog).isEqualTo(500);
  }

  @Test
  void withoutControlAVictimGoesAtTheSlowReceiversPace() {
    Sample sample = sample(SLOW, null);
    assertThat(sample.contributors().orElseThrow()).isCloseTo(1, within(0.01));
    assertThat(sample.victims().orElseThrow()).isCloseTo(0.25 / 0.5, within(0.03));
    assertThat(TreeFinder.find(sample.counters(Instant.EPOCH, LATER, Register.WIDE)).trees())
        .extracting(Tree::kind)
        .containsExactly(Tree.Kind.SLOW_RECEIVER);
  }

  @Test
  void controlFreesTheVictimAndTooMuchOfItDelaysTheContributor() {
    assertThat(sample(SLOW, new Setting(15, 0, 1, 10)).victims().orElseThrow()).isGreaterThan(0.95);
    assertThat(sample(SLOW, new Setting(15, 0, 127, 1000)).contributors().orElseThrow())
        .isCloseTo(1 / (1 + 127 / 8.0) / 0.25, within(0.02));
  }

  @Test
  void aNarrowWaitRegisterFillsWithinAWindow() {
    PortTraffic root =
        sample(SLOW, null)
            .counters(Instant.EPOCH, LATER, Register.NARROW)
            .ports()
            .get(ModelLinks.HOSTS);
    assertThat(root.waitTicks().amount()).isEqualTo(4_294_967_295L);
    assertThat(root.filled()).isTrue();
  }

  @Test
  void aMovingHotSpotLoadsItsReceiversInTurn() {
    HotSpot spot = new HotSpot(List.of(4, 8, 12), List.of(0, 1), 100, 300, 1);
    Sample sample = sample(new Phase(Kind.MOVING_HOT_SPOT, 60, List.of(spot), List.of()), null);
    assertThat(sample.sent().subList(ModelLinks.HOSTS, ModelLinks.HOSTS + 2))
        .allSatisfy(load -> assertThat(load).isCloseTo(0.25, within(0.02)));
    assertThat(sample.score()).isCloseTo(1, within(0.02));
  }

  private static Sample sample(Phase phase, @Nullable Setting setting) {
    return CreditFabric.sample(phase, setting, 1, CreditFabric.WARM_UP);
  }
}
