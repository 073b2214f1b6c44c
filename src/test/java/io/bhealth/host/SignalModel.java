package io.bhealth.host;

import io.bhealth.campaign.Dice;
import io.bhealth.sim.Decay;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Scores the warnings of bit-error rates on a model fabric: see {@code docs/sources.md}. */
public final class SignalModel {
  private static final int HOUR = 60;
  private static final int DAY = 24 * HOUR;

  /** So few decay at once that the others are still the fabric's normal. */
  private static final int ADAPTERS_FOR_A_DECAY = 10;

  /** What befell adapters that did not decay. */
  record Healthy(int adapters, long warned, long closed, Map<String, Long> bySignal) {
    boolean meetsTargets() {
      return warned * 200 < adapters && closed == 0;
    }
  }

  /** The ranges of the minutes to the knee, and of the knee. */
  record Decays(String name, int fastest, int slowest, double leastKnee, double mostKnee) {}

  /**
   * {@code minutes} are sorted, and those of the cables whose warning stood at their first loss.
   */
  record Leads(int cables, List<Integer> minutes) {
    int percentile(int percent) {
      return minutes.isEmpty() ? 0 : minutes.get((minutes.size() - 1) * percent / 100);
    }
  }

  static final List<Decays> DECAYS =
      List.of(
          new Decays(
              "1 to 7 days, knee 1e-5 to 5e-4", DAY, 7 * DAY, Decay.LEAST_KNEE, Decay.MOST_KNEE),
          new Decays("1 to 7 days, knee 1e-7 to 1e-5", DAY, 7 * DAY, 1e-7, 1e-5),
          new Decays(
              "10 min to 6 h, knee 1e-5 to 5e-4", 10, 6 * HOUR, Decay.LEAST_KNEE, Decay.MOST_KNEE));

  private SignalModel() {}

  /** Takes the arguments of {@code examples/signal-model}. */
  public static void main(String[] arguments) {
    Dice dice = new Dice(Long.parseLong(arguments[0]));
    int adapters = Integer.parseInt(arguments[1]);
    int days = Integer.parseInt(arguments[2]);
    boolean met = true;
    for (int drift : List.of(1, 0, 2)) {
      Healthy healthy = healthy(adapters, days, drift, new Dice(Long.parseLong(arguments[0])));
      System.out.printf(
          Locale.ROOT,
          "%d adapters, %d days, drift x%d: %d ever warned (%.2f%%), %d closed; by %s%n",
          adapters,
          days,
          drift,
          healthy.warned,
          100.0 * healthy.warned / adapters,
          healthy.closed,
          healthy.bySignal);
      met &= drift != 1 || healthy.meetsTargets();
    }
    for (Decays decays : DECAYS) {
      Leads leads = leads(Math.max(1, adapters / 100), decays, dice.fork());
      System.out.printf(
          Locale.ROOT,
          "Decay in %s: %d of %d warned first (%.1f%%); lead in hours: 10%% %.1f, median %.1f, 90%% %.1f%n",
          decays.name,
          leads.minutes.size(),
          leads.cables,
          100.0 * leads.minutes.size() / leads.cables,
          leads.percentile(10) / 60.0,
          leads.percentile(50) / 60.0,
          leads.percentile(90) / 60.0);
    }
    System.out.println(
        met ? "With drift x1, under 0.5% warned and none closed." : "A TARGET IS MISSED.");
    System.exit(met ? 0 : 1);
  }

  static Healthy healthy(int adapters, int days, double drift, Dice dice) {
    ModelFabric fabric = new ModelFabric(adapters, drift, dice);
    fabric.play(Duration.ofDays(days));
    return new Healthy(
        adapters,
        fabric.watched.stream().filter(one -> !one.signals.isEmpty()).count(),
        fabric.watched.stream().filter(one -> one.failed).count(),
        fabric.watched.stream()
            .flatMap(one -> one.signals.stream())
            .collect(Collectors.groupingBy(signal -> signal, TreeMap::new, Collectors.counting())));
  }

  /** Each begins on the second day, when bhealth has known it for one. */
  static Leads leads(int cables, Decays decays, Dice dice) {
    ModelFabric fabric = new ModelFabric(cables * ADAPTERS_FOR_A_DECAY, 1, dice);
    List<ModelFabric.Watched> decaying = fabric.watched.subList(0, cables);
    for (ModelFabric.Watched one : decaying) {
      one.adapter.decays(
          DAY + dice.between(0, DAY),
          dice.logUniform(decays.leastKnee, decays.mostKnee),
          dice.logUniform(decays.fastest, decays.slowest));
    }
    fabric.play(Duration.ofMinutes(2L * DAY + decays.slowest * 3L / 2));
    return new Leads(
        cables,
        decaying.stream()
            .filter(one -> one.warningSince != null && one.adapter.firstLoss() != null)
            .map(one -> one.adapter.firstLoss() - one.warningSince)
            .sorted()
            .toList());
  }
}
