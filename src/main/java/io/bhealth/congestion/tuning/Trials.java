package io.bhealth.congestion.tuning;

import io.bhealth.model.Words;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds by trial which setting carries most, where the traffic is steady enough to tell.
 *
 * <p>Port counters do not show whose packets wait, so only a trial shows whether slowing the
 * contributors pays. Firm is measured against what it replaced, and strict against firm. The result
 * stands until the throughput moves, since it says nothing of other traffic.
 */
final class Trials {
  /** Steady windows differ by no more than this. */
  private static final double NOISE = 0.005;

  /** Windows that are further from a trial's result are other traffic. */
  private static final double OTHER_TRAFFIC = 2 * NOISE;

  /** Strict costs the contributors more time than their throughput shows. */
  private static final double GAIN_OF_STRICT = 0.02;

  /** Two windows often agree by chance, and a trial costs heavy sweeps. */
  private static final int WINDOWS_FOR_A_VERDICT = 4;

  /** One odd window may be a checkpoint. */
  private static final int WINDOWS_FOR_A_LEVEL = 2;

  /** A verdict that has not come within so many windows would compare different traffic. */
  private static final int WINDOWS_OF_A_TRIAL = 6;

  private final History history;
  private final Change last;
  private final List<Observation> since;
  private final Observation newest;

  private Trials(History history, Change last, List<Observation> since) {
    this.history = history;
    this.last = last;
    this.since = since;
    this.newest = since.get(since.size() - 1);
  }

  /** What a change to firm is to be measured against; null if the traffic is not steady. */
  static @Nullable Double baseline(List<Observation> windows) {
    return endsSteady(windows, WINDOWS_FOR_A_LEVEL) ? windows.get(windows.size() - 1).gbps() : null;
  }

  /**
   * Empty where trials have nothing to say.
   *
   * @param since the windows after the last change, of which the newest has a throughput
   */
  static Optional<Advice> next(History history, List<Observation> since, boolean hasStrict) {
    List<Observation> measured = since.stream().filter(Observation::hasThroughput).toList();
    return history
        .lastApplied()
        .flatMap(last -> new Trials(history, last, measured).next(hasStrict));
  }

  private Optional<Advice> next(boolean hasStrict) {
    Double level = last.gbps();
    if (last.step() == Step.FIRM) {
      return hasStrict && endsSteady(since, WINDOWS_FOR_A_VERDICT)
          ? judgeFirm(isOverdue() ? null : level)
          : Optional.empty();
    }
    if (level == null || last.step() == Step.GENTLE) {
      return Optional.empty();
    }
    return last.step() == Step.STRICT ? Optional.of(judgeStrict(level)) : watch(level);
  }

  private Optional<Advice> judgeFirm(@Nullable Double before) {
    if ((before == null || newest.gbps() >= (1 - NOISE) * before)
        && latest(since, WINDOWS_FOR_A_VERDICT).stream().allMatch(Observation::hasVictims)) {
      return Optional.of(
          new Advice(Step.STRICT, "firm leaves victims, and the traffic is steady", newest.gbps()));
    }
    return Optional.ofNullable(before).map(gbps -> verdict("firm", gbps, NOISE));
  }

  private Advice judgeStrict(double before) {
    if (isOverdue()) {
      return new Advice(Step.REVERT, "strict showed no steady gain in time", before);
    }
    // The first window has the heavy sweep in it, and so is no level to hold later ones to.
    Advice verdict = verdict("strict", before, GAIN_OF_STRICT);
    return verdict.step() == Step.KEEP && !endsSteady(since, WINDOWS_FOR_A_LEVEL)
        ? Advice.keep("strict is on trial")
        : verdict;
  }

  private boolean isOverdue() {
    Duration window = Duration.between(newest.from(), newest.to());
    return last.time().plus(window.multipliedBy(WINDOWS_OF_A_TRIAL)).isBefore(newest.to());
  }

  private Advice verdict(String setting, double before, double needed) {
    double gain = newest.gbps() / before - 1;
    return gain > needed
        ? new Advice(
            Step.KEEP,
            setting + " raised steady throughput by " + Words.percent(gain),
            newest.gbps())
        : revert(setting, before);
  }

  private static Advice revert(String setting, double before) {
    return new Advice(Step.REVERT, setting + " gained too little on steady traffic", before);
  }

  private Optional<Advice> watch(double level) {
    Change inForce = history.undoable().orElse(null);
    if (since.size() >= WINDOWS_FOR_A_LEVEL
        && latest(since, WINDOWS_FOR_A_LEVEL).stream()
            .allMatch(window -> Math.abs(window.gbps() - level) > OTHER_TRAFFIC * level)) {
      // What this replaces was chosen for other traffic, so there is no figure to beat.
      return inForce == null || inForce.step() == Step.GENTLE
          ? Optional.empty()
          : Optional.of(
              new Advice(Step.GENTLE, "the traffic has changed since the last trial", 0.0));
    }
    Double before = inForce == null ? null : inForce.gbps();
    if (inForce != null && before != null) {
      // Firm may have been only a step on the way to strict.
      if (inForce.step() == Step.FIRM && level <= (1 + NOISE) * before) {
        return Optional.of(revert("firm", before));
      }
      if (history.startOfTrial().map(Change::gbps).orElse(0.0) * (1 - NOISE) > level) {
        return Optional.of(new Advice(Step.REVERT, "the site's own values carried more", before));
      }
    }
    return Optional.of(Advice.keep("the traffic is as it was at the last trial"));
  }

  private static boolean endsSteady(List<Observation> windows, int count) {
    if (windows.size() < count) {
      return false;
    }
    DoubleSummaryStatistics gbps =
        latest(windows, count).stream().mapToDouble(Observation::gbps).summaryStatistics();
    return gbps.getMin() > 0 && gbps.getMax() <= (1 + NOISE) * gbps.getMin();
  }

  private static List<Observation> latest(List<Observation> windows, int count) {
    return windows.subList(windows.size() - count, windows.size());
  }
}
