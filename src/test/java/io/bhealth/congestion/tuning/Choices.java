package io.bhealth.congestion.tuning;

import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.ModelDay.Run;
import io.bhealth.congestion.tuning.Sample.Register;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * All that is chosen by its score, on other days than those reported.
 *
 * @param fixed the best of the grid
 * @param pair the two settings that serve an oracle best
 * @param tuner with the two that serve the policy best
 */
record Choices(Setting fixed, List<Setting> pair, ModelTuner tuner) {
  // A tuner's day costs far more than an oracle's, so it tries only the better fixed settings.
  private static final int GENTLE_TRIED = 5;
  private static final int FIRM_TRIED = 40;

  static Choices on(List<ModelDay> days) {
    List<Setting> ranked = rank(Grid.SETTINGS, days, (one, day) -> day.fixed(one, Run.SEEN));
    List<List<Setting>> pairs = new ArrayList<>();
    for (int i = 0; i < ranked.size(); i++) {
      for (Setting other : ranked.subList(0, i)) {
        pairs.add(List.of(other, ranked.get(i)));
      }
    }
    TuningPolicy policy = ConfigFile.defaults().tuning().policy();
    List<ModelTuner> tuners = new ArrayList<>();
    for (Setting gentle : ranked.subList(0, GENTLE_TRIED)) {
      for (Setting firm : ranked.subList(0, FIRM_TRIED)) {
        if (!firm.equals(gentle)) {
          tuners.add(
              new ModelTuner(
                  policy, ranked.get(0), firm, gentle, Duration.ofMinutes(5), Register.WIDE));
        }
      }
    }
    return new Choices(
        ranked.get(0),
        rank(pairs, days, (two, day) -> day.oracle(two, Run.SEEN)).get(0),
        rank(tuners, days, (one, day) -> one.play(day, Run.SEEN)).get(0));
  }

  /** The best first. */
  private static <T> List<T> rank(
      List<T> candidates, List<ModelDay> days, BiFunction<T, ModelDay, Outcome> play) {
    return candidates.stream()
        .map(
            one ->
                Map.entry(
                    one, days.stream().mapToDouble(day -> play.apply(one, day).score()).sum()))
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
