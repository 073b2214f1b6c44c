package io.bhealth.congestion.tuning;

import io.bhealth.congestion.tuning.Observation.Sight;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reacts firmly while a tree has victims, and gently while none has: in essence the policy of
 * Mizero et al. (2016, doi 10.14529/jsfi160201).
 *
 * <p>A firm reaction that works hides the tree that called for it, so it takes more windows to
 * relax than to tighten. Each change is on trial for its first windows, and a rollback is followed
 * by a hold that doubles when it happens again. Only whole windows since the last change count, and
 * one that is unknown or old changes nothing. With a strict setting, {@link Trials} take over where
 * the traffic is steady.
 *
 * @param firmAfter how many windows in a row must have victims
 * @param gentleAfter how many in a row must have none
 * @param minInterval between changes, failed ones included; a rollback does not wait for it
 * @param hold how long nothing changes after a rollback
 * @param maxAge of the newest window
 */
public record TuningPolicy(
    int firmAfter, int gentleAfter, Duration minInterval, Duration hold, Duration maxAge) {
  private static final int TRIAL_WINDOWS = 2;
  private static final double WORSE_THROUGHPUT = 0.9;
  private static final double WORSE_VICTIMS = 1.5;
  private static final int MOST_DOUBLINGS = 3;

  /** A change follows a sweep at once, so it may lie in the first of so many parts of a window. */
  private static final int PARTS_OF_A_WINDOW = 10;

  /** How many of the latest windows {@link #advise} needs. */
  public int windowsNeeded() {
    // A trial needs windows either side of the one that held the change, and one to spare.
    return Math.max(2 * TRIAL_WINDOWS + 2, Math.max(firmAfter, gentleAfter));
  }

  /** Decides for a site with no strict setting. */
  public Advice advise(
      @Nullable Step inForce,
      History history,
      List<Observation> windows,
      Departures departures,
      Instant now) {
    return advise(inForce, false, history, windows, departures, now);
  }

  /**
   * Decides.
   *
   * @param inForce FIRM or GENTLE; null for any other values
   * @param windows oldest first
   */
  @Internal
  public Advice advise(
      @Nullable Step inForce,
      boolean hasStrict,
      History history,
      List<Observation> windows,
      Departures departures,
      Instant now) {
    if (windows.isEmpty()) {
      return Advice.keep("congestion is unknown: it takes two live sweeps to make a window");
    }
    Observation newest = windows.get(windows.size() - 1);
    if (Duration.between(newest.to(), now).abs().compareTo(maxAge) > 0) {
      return Advice.keep("congestion is unknown: no sweep in the last " + Words.duration(maxAge));
    }
    if (isTooLong(newest)) {
      return Advice.keep(
          "congestion is unknown: the latest sweeps are over "
              + Words.duration(longestWindow())
              + " apart, twice congestion.max_age");
    }
    Advice unmeasured =
        Advice.keep("congestion is unknown: the latest window was not measured in full");
    if (!newest.hasThroughput()) {
      return unmeasured;
    }
    Optional<Change> applied = history.lastApplied();
    Instant changed = applied.map(Change::time).orElse(Instant.MIN);
    List<Observation> recent =
        windows.subList(windows.size() - inARow(windows, w -> !isTooLong(w)), windows.size());
    List<Observation> since = recent.stream().filter(w -> follows(w, changed)).toList();
    if (since.isEmpty()) {
      return Advice.keep("no whole window has passed since the last change");
    }
    Optional<Advice> rollback =
        applied
            .filter(change -> newest.isKnown() && !isOfTrials(change))
            .flatMap(change -> worsening(change, recent, known(since), departures))
            .map(reason -> new Advice(Step.ROLLBACK, reason));
    Advice wanted =
        rollback
            .or(() -> Trials.next(history, since, hasStrict))
            .orElseGet(() -> newest.isKnown() ? react(inForce, since, hasStrict) : unmeasured);
    return wanted.step() == null ? wanted : whenAllowed(wanted, history, now);
  }

  private static boolean follows(Observation window, Instant change) {
    Duration part = Duration.between(window.from(), window.to()).dividedBy(PARTS_OF_A_WINDOW);
    return !window.from().plus(part).isBefore(change);
  }

  /** A change to firm has a baseline for them, but is the policy's own. */
  private static boolean isOfTrials(Change change) {
    return change.gbps() != null && change.step() != Step.FIRM;
  }

  /** A gap in the sweeps says nothing of the present, and neither does what came before it. */
  private boolean isTooLong(Observation window) {
    return Duration.between(window.from(), window.to()).compareTo(longestWindow()) > 0;
  }

  private Duration longestWindow() {
    return maxAge.multipliedBy(2);
  }

  private Advice react(@Nullable Step inForce, List<Observation> since, boolean hasStrict) {
    int harmed = inARow(since, Observation::hasVictims);
    if (harmed > 0) {
      String seen = "a tree had victims in the last " + Words.count(harmed, "window");
      if (inForce == Step.FIRM) {
        return Advice.keep(seen + ", and the setting is firm already");
      }
      if (harmed < firmAfter) {
        return Advice.keep(seen + "; it takes " + firmAfter + " to turn firm");
      }
      Double steady = hasStrict ? Trials.baseline(since) : null;
      return inForce == null && steady != null
          ? new Advice(Step.GENTLE, seen + ", and trials start from gentle", steady)
          : new Advice(Step.FIRM, seen, steady);
    }
    int calm = inARow(since, window -> window.isKnown() && !window.hasVictims());
    String seen = "no tree had victims in the last " + Words.count(calm, "window");
    // The site's own values are left alone on a fabric with nothing to react to.
    boolean cause =
        inForce == Step.FIRM
            || (inForce == null
                && since.get(since.size() - 1).sight() == Sight.TREE_WITHOUT_VICTIMS);
    if (!cause) {
      return Advice.keep(seen);
    }
    return calm >= gentleAfter
        ? new Advice(Step.GENTLE, seen)
        : Advice.keep(seen + "; it takes " + gentleAfter + " to turn gentle");
  }

  /** How every window of a change's trial was worse than those just before it. */
  private static Optional<String> worsening(
      Change change, List<Observation> windows, List<Observation> since, Departures departures) {
    List<Observation> earlier =
        windows.stream().filter(w -> !w.to().isAfter(change.time()) && w.isKnown()).toList();
    if (earlier.isEmpty() || since.size() < TRIAL_WINDOWS) {
      return Optional.empty();
    }
    List<Observation> before =
        earlier.subList(Math.max(0, earlier.size() - TRIAL_WINDOWS), earlier.size());
    // Every window since counts, so a later one that is no worse acquits it too.
    String trial = " in the " + Words.count(since.size(), "window") + " after the change";
    if (change.step() == Step.GENTLE && since.stream().allMatch(Observation::hasVictims)) {
      return Optional.of("a tree had victims" + trial + " to gentle");
    }
    if (change.step() != Step.FIRM) {
      return Optional.empty();
    }
    Instant end = since.get(since.size() - 1).to();
    double rate =
        before.stream().mapToDouble(w -> w.gbps() - departures.gbps(w, end)).min().orElseThrow();
    double best = since.stream().mapToDouble(Observation::gbps).max().orElseThrow();
    if (best < WORSE_THROUGHPUT * rate) {
      return Optional.of(
          "throughput was at least "
              + Words.percent(1 - best / rate)
              + " lower"
              + trial
              + " to firm");
    }
    int victims = before.stream().mapToInt(Observation::victimLinks).max().orElseThrow();
    int fewest = since.stream().mapToInt(Observation::victimLinks).min().orElseThrow();
    return fewest > WORSE_VICTIMS * victims && best <= rate
        ? Optional.of("victim links rose from " + victims + " to " + fewest + trial + " to firm")
        : Optional.empty();
  }

  private static List<Observation> known(List<Observation> windows) {
    return windows.stream().filter(Observation::isKnown).toList();
  }

  private Advice whenAllowed(Advice wanted, History history, Instant now) {
    Change last = history.last().orElse(null);
    if (last != null && last.state() == Change.State.APPLIED) {
      boolean inTrials = last.step() == Step.FIRM || isOfTrials(last);
      if (wanted.step() == Step.ROLLBACK
          || (inTrials && wanted.gbps() != null && wanted.step() != Step.FIRM)) {
        return wanted;
      }
      // The steps of trials count as the one change to firm that began them.
      last = inTrials ? history.lastApplied(Step.FIRM).orElse(null) : last;
    }
    if (last == null || last.step() == Step.RESUME) {
      return wanted;
    }
    boolean rolledBack = last.step() == Step.ROLLBACK && last.state() == Change.State.APPLIED;
    Duration pause = minInterval;
    if (rolledBack) {
      int doublings = Math.min(history.rollbacksInARow() - 1, MOST_DOUBLINGS);
      pause = Collections.max(List.of(pause, hold.multipliedBy(1L << doublings)));
    }
    Duration left = Duration.between(now, last.time().plus(pause));
    return left.isNegative() || left.isZero()
        ? wanted
        : Advice.keep(
            wanted.reason()
                + ", but nothing changes for another "
                + Words.duration(left)
                + (rolledBack ? " after the rollback" : " after the last change"));
  }

  private static int inARow(List<Observation> windows, Predicate<Observation> test) {
    int count = 0;
    while (count < windows.size() && test.test(windows.get(windows.size() - 1 - count))) {
      count++;
    }
    return count;
  }
}
