package io.bhealth.congestion.tuning;

import io.bhealth.congestion.tuning.ModelDay.Run;
import io.bhealth.congestion.tuning.Sample.Register;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Behind examples/score-tuning: the tuner beside an oracle and the best fixed setting. */
public final class TuningScore {
  private static final int CHOOSING_SEEDS = 10;

  /** The policy and its settings were worked out on the seeds up to this. */
  private static final int LAST_SEED_USED = 50;

  private static final int FEWEST_SEEDS = 5;
  private static final String ROW = "%-44s %-14s %-16s %-14s %-16s %s%n";

  private final List<ModelDay> days;
  private final Setting fixed;

  private TuningScore(List<ModelDay> days, Setting fixed) {
    this.days = days;
    this.fixed = fixed;
  }

  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[0]);
    long last = Long.parseLong(arguments[1]);
    if (first <= LAST_SEED_USED || last - first + 1 < FEWEST_SEEDS) {
      System.err.printf("Give %d seeds or more, all above %d.%n", FEWEST_SEEDS, LAST_SEED_USED);
      System.exit(2);
    }
    System.out.printf(
        "A model, not hardware. The best of %d settings is chosen on seeds 1 to %d. All is scored on %d to %d.%n",
        Grid.SETTINGS.size(), CHOOSING_SEEDS, first, last);
    System.out.println("Settings are threshold/marking rate/increase/timer. Intervals are 95%.");
    new TuningScore(days(first, last), bestFixed(days(1, CHOOSING_SEEDS))).print();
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

  private void print() {
    ModelTuner tuner = ModelTuner.usual(fixed);
    List<Setting> own = List.of(Setting.GENTLE, Setting.FIRM, Setting.STRICT);
    System.out.printf(ROW, "", "victims, %", "completion", "score", "gain", "changes");
    row("Best fixed, " + name(fixed), (day, run) -> day.fixed(fixed, run));
    Estimate tuned = row("Tuner, sweeps 1m apart", tuner::play);
    row("  32-bit wait", tuner.reading(Register.NARROW, tuner.sweepInterval())::play);
    row("  throughput varies by 2%", tuner.jittering(0.02)::play);
    row("  without strict", tuner.withoutStrict()::play);
    row("Tuner, sweeps 5m apart", tuner.reading(Register.WIDE, Duration.ofMinutes(5))::play);
    row("  32-bit wait", tuner.reading(Register.NARROW, Duration.ofMinutes(5))::play);
    Estimate oracle = row("Oracle", (day, run) -> day.oracle(Grid.SETTINGS, run));
    row("  of the tuner's three", (day, run) -> day.oracle(own, run));
    row("  scored on the run that it saw", Run.SEEN, (day, run) -> day.oracle(Grid.SETTINGS, run));
    own.forEach(one -> row("Always " + name(one), (day, run) -> day.fixed(one, run)));
    row("Fixed, " + name(Grid.IBCCCONFIG), (day, run) -> day.fixed(Grid.IBCCCONFIG, run));
    row("No congestion control", (day, run) -> day.fixed(null, run));
    row("Best fixed, samples 4 times as long", (day, run) -> day.longer(4).fixed(fixed, run));
    System.out.println(verdict(oracle, tuned));
    if (!fixed.equals(Setting.FIXED)) {
      System.out.println("This is not the fixed setting that bhealth recommends.");
    }
  }

  static String verdict(Estimate oracle, Estimate tuned) {
    if (!oracle.isAboveZero()) {
      return "The oracle is not shown to beat the best fixed setting.";
    }
    boolean met = tuned.isAboveZero() && 2 * tuned.mean() >= oracle.mean();
    return String.format(
        Locale.ROOT,
        "The oracle beats the best fixed setting. The tuner gets %.0f%% of that gain; the aim of half is %s.",
        100 * tuned.mean() / oracle.mean(),
        met ? "met" : "NOT met");
  }

  private Estimate row(String name, BiFunction<ModelDay, Run, Outcome> play) {
    return row(name, Run.SCORED, play);
  }

  /** Returns the gain over the best fixed setting, seed by seed. */
  private Estimate row(String name, Run run, BiFunction<ModelDay, Run, Outcome> play) {
    List<Outcome> outcomes = days.stream().map(day -> play.apply(day, run)).toList();
    Estimate gain =
        Estimate.of(
            IntStream.range(0, days.size())
                .mapToDouble(i -> outcomes.get(i).score() - days.get(i).fixed(fixed, run).score())
                .toArray());
    System.out.printf(
        ROW,
        name,
        over(outcomes, Outcome::victimsThroughput).format("%.1f"),
        over(outcomes, Outcome::completionTime).format("%.3f"),
        over(outcomes, Outcome::score).format("%.1f"),
        gain.format("%+.2f"),
        String.format(Locale.ROOT, "%.1f", over(outcomes, Outcome::changes).mean()));
    return gain;
  }

  private static Estimate over(List<Outcome> outcomes, ToDoubleFunction<Outcome> figure) {
    return Estimate.of(outcomes.stream().mapToDouble(figure).toArray());
  }

  private static String name(Setting one) {
    return "%d/%d/%d/%d"
        .formatted(one.threshold(), one.markingRate(), one.cctiIncrease(), one.cctiTimer());
  }
}
