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
    assertThat(advise(Step.FIRM, "VVVs?", change(2, Step.FIRM))).isNull();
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

  /** A window a letter: V has victims, ? is unknown, . is calm, and s is calm but slow. */
  private @Nullable Step advise(Step inForce, String letters, Change... changes) {
    List<Observation> windows = new ArrayList<>();
    for (int i = 0; i < letters.length(); i++) {
      char letter = letters.charAt(i);
      Sight sight =
          letter == 'V' ? Sight.TREE_WITH_VICTIMS : letter == '?' ? Sight.UNKNOWN : Sight.NO_TREE;
      windows.add(
          new Observation(
              at(i), at(i + 1), sight, letter == 'V' ? 1 : 0, letter == 's' ? 50 : 100));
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
