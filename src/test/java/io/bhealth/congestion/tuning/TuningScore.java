package io.bhealth.congestion.tuning;

import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.ModelRun.Score;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** Behind examples/score-tuning: the default policy against every fixed setting of a grid. */
public final class TuningScore {
  private TuningScore() {}

  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[0]);
    long last = Long.parseLong(arguments[1]);
    Map<Setting, Score> fixed = new LinkedHashMap<>();
    grid()
        .forEach(
            setting -> fixed.put(setting, sum(first, last, seed -> ModelRun.fixed(seed, setting))));
    TuningPolicy policy = ConfigFile.defaults().tuning().policy();
    Score tuned =
        sum(first, last, seed -> ModelRun.tuned(seed, Setting.FIRM, Setting.GENTLE, policy));
    List<Setting> ranked = new ArrayList<>(fixed.keySet());
    ranked.sort(
        Comparator.comparingInt((Setting setting) -> fixed.get(setting).wrong())
            .thenComparingLong(setting -> -fixed.get(setting).delivered()));
    Score best = fixed.get(ranked.get(0));

    System.out.printf(
        "A model, not hardware: %d windows, %d fixed settings.%n", tuned.windows(), fixed.size());
    System.out.println(
        "Settings are threshold/marking rate/increase/timer. Throughput is against the best.");
    System.out.printf(
        "%-26s %6s %10s %11s %11s %8s%n",
        "", "wrong", "throttled", "left alone", "throughput", "changes");
    print("tuned", tuned, best);
    print("off", sum(first, last, seed -> ModelRun.fixed(seed, null)), best);
    for (Setting one : ranked) {
      String role =
          one.equals(Setting.FIRM) ? " firm" : one.equals(Setting.GENTLE) ? " gentle" : "";
      print(
          "fixed %d/%d/%d/%d%s"
              .formatted(
                  one.threshold(), one.markingRate(), one.cctiIncrease(), one.cctiTimer(), role),
          fixed.get(one),
          best);
    }
    boolean met = 2 * tuned.wrong() <= best.wrong() && tuned.delivered() >= best.delivered();
    System.out.println(
        "Half the best's wrong reactions at no less throughput: " + (met ? "met" : "NOT met"));
  }

  /** It holds the policy's own two settings, whatever they are. */
  private static Set<Setting> grid() {
    Set<Setting> grid = new LinkedHashSet<>(List.of(Setting.FIRM, Setting.GENTLE));
    for (int threshold : new int[] {4, 10, 15}) {
      for (int markingRate : new int[] {0, 3, 15}) {
        for (int increase : new int[] {1, 4}) {
          for (int timer : new int[] {10, 50}) {
            grid.add(new Setting(threshold, markingRate, increase, timer));
          }
        }
      }
    }
    return grid;
  }

  private static Score sum(long first, long last, java.util.function.LongFunction<Score> play) {
    return LongStream.rangeClosed(first, last).mapToObj(play).reduce(Score.NONE, Score::plus);
  }

  private static void print(String name, Score score, Score best) {
    System.out.printf(
        Locale.ROOT,
        "%-26s %6d %10d %11d %10.1f%% %8d%n",
        name,
        score.wrong(),
        score.throttled(),
        score.leftAlone(),
        100.0 * score.delivered() / best.delivered(),
        score.changes());
  }
}
