package io.bhealth.congestion.tuning;

import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.ModelDay.Run;
import io.bhealth.congestion.tuning.Sample.Register;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Behind examples/score-tuning: the tuner beside an oracle and the best fixed setting. */
public final class TuningScore {
  private static final String ROW = "%-44s %-15s %-15s %-15s %-15s %s%n";

  private final List<ModelDay> days;
  private final List<Outcome> baseline;

  private TuningScore(List<ModelDay> days, Setting fixed) {
    this.days = days;
    this.baseline = days.stream().map(day -> day.fixed(fixed, Run.SCORED)).toList();
  }

  public static void main(String[] arguments) {
    Setting fixed = bestFixed(days(1, 10));
    TuningScore score =
        new TuningScore(days(Long.parseLong(arguments[0]), Long.parseLong(arguments[1])), fixed);
    score.row("Best fixed " + fixed, day -> day.fixed(fixed, Run.SCORED));
    score.row("Oracle", day -> day.oracle(Grid.SETTINGS, Run.SCORED));
    ModelTuner tuner =
        new ModelTuner(
            ConfigFile.defaults().tuning().policy(),
            fixed,
            Setting.FIRM,
            Setting.GENTLE,
            Duration.ofMinutes(5),
            Register.WIDE);
    score.row("Tuner", day -> tuner.play(day, Run.SCORED));
  }

  private static List<ModelDay> days(long first, long last) {
    return LongStream.rangeClosed(first, last)
        .mapToObj(seed -> new ModelDay(seed, CreditFabric.WARM_UP))
        .toList();
  }

  private static Setting bestFixed(List<ModelDay> days) {
    return Collections.max(
        Grid.SETTINGS,
        Comparator.comparingDouble(
            one -> days.stream().mapToDouble(day -> day.fixed(one, Run.SEEN).score()).sum()));
  }

  private void row(String name, Function<ModelDay, Outcome> play) {
    List<Outcome> outcomes = days.stream().map(play).toList();
    Estimate gain =
        Estimate.of(
            IntStream.range(0, days.size())
                .mapToDouble(i -> outcomes.get(i).score() - baseline.get(i).score())
                .toArray());
    System.out.printf(
        ROW,
        name,
        over(outcomes, Outcome::victimsThroughput).format("%.1f"),
        over(outcomes, Outcome::completionTime).format("%.2f"),
        over(outcomes, Outcome::score).format("%.1f"),
        gain.format("%+.2f"),
        Math.round(over(outcomes, Outcome::changes).mean()));
  }

  private static Estimate over(List<Outcome> outcomes, ToDoubleFunction<Outcome> figure) {
    return Estimate.of(outcomes.stream().mapToDouble(figure).toArray());
  }
}
