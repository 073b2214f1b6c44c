package io.bhealth.congestion.tuning;

import io.bhealth.congestion.tuning.ModelDay.Run;
import io.bhealth.congestion.tuning.Sample.Register;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Behind examples/score-tuning: the tuner beside an oracle and the best fixed setting. */
public final class TuningScore {
  private static final int CHOOSING_SEEDS = 10;
  private static final int FEWEST_SEEDS = 5;
  private static final String ROW = "%-44s %-14s %-16s %-14s %-16s %s%n";

  private final List<ModelDay> days;
  private final Choices choices;

  private TuningScore(List<ModelDay> days, Choices choices) {
    this.days = days;
    this.choices = choices;
  }

  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[0]);
    long last = Long.parseLong(arguments[1]);
    if (first <= CHOOSING_SEEDS || last - first + 1 < FEWEST_SEEDS) {
      System.err.printf("Give %d seeds or more, all above %d.%n", FEWEST_SEEDS, CHOOSING_SEEDS);
      System.exit(2);
    }
    System.out.printf(
        "A model, not hardware. %d settings, chosen on seeds 1 to %d and scored on %d to %d.%n",
        Grid.SETTINGS.size(), CHOOSING_SEEDS, first, last);
    System.out.println("Settings are threshold/marking rate/increase/timer. Intervals are 95%.");
    new TuningScore(days(first, last), Choices.on(days(1, CHOOSING_SEEDS))).print();
  }

  private static List<ModelDay> days(long first, long last) {
    return LongStream.rangeClosed(first, last)
        .mapToObj(seed -> new ModelDay(seed, CreditFabric.WARM_UP))
        .toList();
  }

  private void print() {
    Setting fixed = choices.fixed();
    ModelTuner tuner = choices.tuner();
    List<Setting> own = List.of(tuner.firm(), tuner.gentle());
    System.out.printf(ROW, "", "victims, %", "completion", "score", "gain", "changes");
    row("Best fixed, " + name(fixed), (day, run) -> day.fixed(fixed, run));
    Estimate tuned = row("Tuner, " + names(own), tuner::play);
    row("  32-bit wait", tuner.reading(Register.NARROW, tuner.sweepInterval())::play);
    row(
        "  32-bit wait, sweeps 1m apart",
        tuner.reading(Register.NARROW, Duration.ofMinutes(1))::play);
    Estimate oracle = row("Oracle", (day, run) -> day.oracle(Grid.SETTINGS, run));
    row("  of the tuner's two", (day, run) -> day.oracle(own, run));
    row("  of " + names(choices.pair()), (day, run) -> day.oracle(choices.pair(), run));
    row("  scored on the run that it saw", Run.SEEN, (day, run) -> day.oracle(Grid.SETTINGS, run));
    row("Always firm", (day, run) -> day.fixed(tuner.firm(), run));
    row("Fixed, " + name(Grid.IBCCCONFIG), (day, run) -> day.fixed(Grid.IBCCCONFIG, run));
    row("No congestion control", (day, run) -> day.fixed(null, run));
    row("Best fixed, samples 4 times as long", (day, run) -> day.longer(4).fixed(fixed, run));
    System.out.println(verdict(oracle, tuned));
    if (!fixed.equals(Setting.FIXED) || !own.equals(List.of(Setting.FIRM, Setting.GENTLE))) {
      System.out.println("These are not the settings that bhealth recommends and defaults to.");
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
                .mapToDouble(
                    i -> outcomes.get(i).score() - days.get(i).fixed(choices.fixed(), run).score())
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

  private static String names(List<Setting> two) {
    return name(two.get(0)) + " and " + name(two.get(1));
  }

  private static String name(Setting one) {
    return "%d/%d/%d/%d"
        .formatted(one.threshold(), one.markingRate(), one.cctiIncrease(), one.cctiTimer());
  }
}
