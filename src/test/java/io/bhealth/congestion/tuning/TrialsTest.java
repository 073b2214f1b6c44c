package io.bhealth.congestion.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.Observation.Sight;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The policy with a strict setting, turning after sweeps that are a minute apart. */
class TrialsTest {
  private final TuningPolicy policy = ConfigFile.defaults().tuning().policy();
  private final List<Observation> windows = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private double ownGbps = 100;
  private boolean hasStrict = true;
  private Change.State outcome = Change.State.APPLIED;

  TrialsTest() {
    record(new Advice(Step.GENTLE, ""));
    now = now.plusSeconds(3600);
  }

  @Test
  void keepsTheSettingThatCarriesMostWithoutTryingAgain() {
    assertThat(play(600, 100, 110, 120)).isEqualTo("FIRM STRICT KEEP");
    assertThat(play(600, 200, 210, 211)).isEqualTo("GENTLE FIRM STRICT REVERT");
    assertThat(inForce()).isEqualTo(Step.FIRM);
    assertThat(play(600, 300, 300, 290)).isEqualTo("GENTLE FIRM STRICT REVERT REVERT");
    assertThat(play(600, 400, 390, 500)).isEqualTo("FIRM REVERT");
    assertThat(inForce()).isEqualTo(Step.GENTLE);
  }

  @Test
  void aCheckpointOrAnUnmeasuredWindowStartsNoNewTrial() {
    assertThat(play(20, 100, 110, 100)).isEqualTo("FIRM STRICT REVERT");
    for (int quarter = 0; quarter < 8; quarter++) {
      assertThat(play(1, 50, 50, 50) + play(7, 100, 110, 100)).isEmpty();
      assertThat(play(1, 0, 0, 0) + play(7, 100, 110, 100)).isEmpty();
    }
  }

  @Test
  void trialsBeginAtMostOnceInTheLeastInterval() {
    assertThat(play(7, 100, 90, 90)).isEqualTo("FIRM REVERT");
    assertThat(play(9, 200, 220, 220)).isEmpty();
    assertThat(play(1, 200, 220, 220)).isEqualTo("FIRM");
  }

  @Test
  void unsteadyTrafficGetsNoTrial() {
    StringBuilder steps = new StringBuilder();
    for (int minute = 0; minute < 60; minute++) {
      steps.append(play(1, 100 + minute % 2, 100 + minute % 2, 200));
    }
    assertThat(steps).hasToString("FIRM");
  }

  @Test
  void strictGoesIfItsTrialWasMissed() {
    assertThat(play(6, 100, 110, 120)).isEqualTo("FIRM STRICT");
    now = now.plusSeconds(7200);
    assertThat(play(1, 300, 300, 300)).isEqualTo("REVERT");
  }

  @Test
  void aRevertThatFailedIsTriedAgain() {
    play(6, 100, 110, 110);
    outcome = Change.State.FAILED;
    assertThat(play(15, 100, 110, 110)).isEqualTo("REVERT");
    outcome = Change.State.APPLIED;
    assertThat(play(1, 100, 110, 110)).isEqualTo("REVERT");
    assertThat(inForce()).isEqualTo(Step.FIRM);
  }

  @Test
  void strictIsLeftThoughTheSiteHasDroppedIt() {
    play(20, 100, 110, 120);
    hasStrict = false;
    assertThat(play(60, 200, 200, 200)).isEqualTo("GENTLE FIRM");
  }

  @Test
  void aPersonsRollbackHoldsWhateverTheTrafficDoes() {
    play(20, 100, 110, 120);
    record(new Advice(Step.ROLLBACK, ""));
    assertThat(inForce()).isEqualTo(Step.FIRM);
    assertThat(play(25, 100, 110, 120) + play(25, 200, 100, 300)).isEmpty();
  }

  @Test
  void trialsStartFromGentleAndNotFromTheSitesOwnValues() {
    changes.clear();
    assertThat(play(20, 100, 90, 90)).isEqualTo("GENTLE FIRM REVERT");
  }

  @Test
  void theSitesOwnValuesReturnIfNothingCarriesAsMuch() {
    changes.clear();
    ownGbps = 200;
    assertThat(play(600, 100, 110, 120)).isEqualTo("GENTLE FIRM STRICT KEEP REVERT REVERT REVERT");
    assertThat(inForce()).isNull();
  }

  @Test
  void aFirstWindowThatTheChangeSlowedIsNoLevel() {
    assertThat(play(7, 100, 110, 118) + " " + play(600, 100, 110, 120))
        .isEqualTo("FIRM STRICT KEEP");
  }

  /** The steps taken in some minutes of victims, with a throughput for each setting. */
  private String play(int minutes, double gentle, double firm, double strict) {
    List<String> steps = new ArrayList<>();
    for (int minute = 0; minute < minutes; minute++) {
      Step inForce = inForce();
      double gbps =
          inForce == null
              ? ownGbps
              : Map.of(Step.STRICT, strict, Step.FIRM, firm, Step.GENTLE, gentle).get(inForce);
      Sight sight = gbps == 0 ? Sight.UNKNOWN : Sight.TREE_WITH_VICTIMS;
      windows.add(new Observation(now, now.plusSeconds(60), sight, 1, gbps));
      now = now.plusSeconds(60);
      Advice advice =
          policy.advise(
              inForce == Step.STRICT ? null : inForce,
              hasStrict,
              new History(changes),
              windows.subList(Math.max(0, windows.size() - policy.windowsNeeded()), windows.size()),
              (window, until) -> 0,
              now);
      if (advice.step() != null) {
        record(advice);
        steps.add(advice.step().name());
      }
    }
    return String.join(" ", steps);
  }

  private Step inForce() {
    return new History(changes).undoable().map(Change::step).orElse(null);
  }

  private void record(Advice advice) {
    changes.add(
        new Change(
            0, now, advice.step(), outcome, Map.of(), Map.of(), "", "", null, advice.gbps()));
  }
}
