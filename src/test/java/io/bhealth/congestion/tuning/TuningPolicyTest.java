package io.bhealth.congestion.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.Observation.Sight;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class TuningPolicyTest {
  private final TuningPolicy policy = ConfigFile.defaults().tuning().policy();

  @Test
  void takesLongerToRelaxThanToTighten() {
    assertThat(advise(Step.GENTLE, "..V")).isNull();
    assertThat(advise(Step.GENTLE, "V.V")).isNull();
    assertThat(advise(Step.GENTLE, ".VV")).isEqualTo(Step.FIRM);
    assertThat(advise(Step.FIRM, "V...")).isNull();
    assertThat(advise(Step.FIRM, "V....")).isEqualTo(Step.GENTLE);
  }

  @Test
  void unknownWindowsChangeNothing() {
    assertThat(advise(Step.GENTLE, "VV?")).isNull();
    assertThat(advise(Step.FIRM, "...?...")).isNull();
    assertThat(advise(Step.FIRM, "1VVs?", change(2, Step.FIRM))).isNull();
  }

  @Test
  void rollsBackOnlyIfEveryWindowAfterTheChangeIsWorse() {
    assertThat(advise(Step.FIRM, "VVss", change(2, Step.FIRM))).isEqualTo(Step.ROLLBACK);
    assertThat(advise(Step.FIRM, "VV.s", change(2, Step.FIRM))).isNull();
    assertThat(advise(Step.GENTLE, "..VV", change(2, Step.GENTLE))).isEqualTo(Step.ROLLBACK);
  }

  @Test
  void holdsAfterARollbackAndTwiceAsLongAfterTheNext() {
    Change[] once = {change(0, Step.FIRM), change(0, Step.ROLLBACK)};
    Change[] twice = {once[0], once[1], once[0], once[1]};
    assertThat(advise(Step.GENTLE, "V".repeat(11), once)).isNull();
    assertThat(advise(Step.GENTLE, "V".repeat(12), once)).isEqualTo(Step.FIRM);
    assertThat(advise(Step.GENTLE, "V".repeat(23), twice)).isNull();
    assertThat(advise(Step.GENTLE, "V".repeat(24), twice)).isEqualTo(Step.FIRM);
  }

  @Test
  void triesStrictOnlyWhereFirmLeavesVictimsOnSteadyTraffic() {
    assertThat(advise(Step.FIRM, "VVVVV", change(2, Step.FIRM))).isNull();
    assertThat(advise(Step.FIRM, "VVVVVV", change(2, Step.FIRM))).isEqualTo(Step.STRICT);
    assertThat(advise(Step.FIRM, "VVVV1V", change(2, Step.FIRM))).isNull();
    assertThat(advise(Step.FIRM, "VVVV.V", change(2, Step.FIRM))).isNull();
  }

  @Test
  void keepsStrictOnlyIfItGainsAndUntilTheTrafficChanges() {
    Change[] changes = {change(0, Step.FIRM), change(4, Step.STRICT)};
    assertThat(advise(Step.STRICT, "VVVV1", changes)).isEqualTo(Step.REVERT);
    assertThat(advise(Step.STRICT, "VVVV3", changes)).isNull();
    assertThat(advise(Step.STRICT, "VVVV334", changes)).isNull();
    assertThat(advise(Step.STRICT, "VVVV33?", changes)).isNull();
    assertThat(advise(Step.STRICT, "VVVV39", changes)).isEqualTo(Step.FIRM);
    assertThat(advise(Step.STRICT, "VVVV?3", changes)).isEqualTo(Step.FIRM);
  }

  @Test
  void neverGoesBackToAStrictThatItLeft() {
    Change[] changes = {change(0, Step.STRICT), change(2, Step.FIRM)};
    assertThat(advise(Step.FIRM, "VVss", changes)).isNull();
  }

  @Test
  void leavesStrictThoughTheFirstAttemptFailed() {
    Change failed =
        new Change(0, at(1), Step.REVERT, Change.State.FAILED, Map.of(), Map.of(), "", "", "busy");
    assertThat(advise(Step.STRICT, "VVV", change(0, Step.STRICT), failed)).isNull();
    assertThat(advise(Step.STRICT, "VVVV", change(0, Step.STRICT), failed)).isEqualTo(Step.FIRM);
  }

  @Test
  void aSmallLossUndoesFirmOnlyOnSteadyTraffic() {
    assertThat(advise(Step.FIRM, "11V", change(2, Step.FIRM))).isEqualTo(Step.REVERT);
    assertThat(advise(Step.FIRM, "31V", change(2, Step.FIRM))).isNull();
    assertThat(advise(Step.FIRM, "VVV", change(2, Step.FIRM))).isNull();
  }

  @Test
  void whatDidNotPayWaitsForOtherTrafficOrTheLongestHold() {
    Change[] changes = {change(0, Step.FIRM), change(0, Step.REVERT)};
    assertThat(advise(Step.GENTLE, "V".repeat(95), changes)).isNull();
    assertThat(advise(Step.GENTLE, "V".repeat(96), changes)).isEqualTo(Step.FIRM);
    assertThat(advise(Step.GENTLE, "VV99", changes)).isEqualTo(Step.FIRM);
    assertThat(advise(Step.GENTLE, "VV99", changes[0], change(0, Step.ROLLBACK))).isNull();
  }

  /**
   * A window a letter: V has victims, ? is unknown, . is calm, and s is calm but slow. A digit has
   * victims, and so many percent more throughput.
   */
  private @Nullable Step advise(Step inForce, String letters, Change... changes) {
    List<Observation> windows = new ArrayList<>();
    for (int i = 0; i < letters.length(); i++) {
      char letter = letters.charAt(i);
      windows.add(
          switch (letter) {
            case '?' -> new Observation(at(i), at(i + 1), Sight.UNKNOWN, 0, 0);
            case '.' -> new Observation(at(i), at(i + 1), Sight.NO_TREE, 0, 100);
            case 's' -> new Observation(at(i), at(i + 1), Sight.NO_TREE, 0, 50);
            default ->
                new Observation(
                    at(i),
                    at(i + 1),
                    Sight.TREE_WITH_VICTIMS,
                    1,
                    letter == 'V' ? 100 : 100 + Character.digit(letter, 10));
          });
    }
    return policy
        .advise(
            inForce,
            new History(List.of(changes)),
            windows,
            (window, until) -> 0,
            at(letters.length()))
        .step();
  }

  private static Change change(int window, Step step) {
    return new Change(0, at(window), step, Change.State.APPLIED, Map.of(), Map.of(), "", "", null);
  }

  private static Instant at(int window) {
    return Instant.EPOCH.plusSeconds(300L * window);
  }
}
