package io.bhealth.congestion.tuning;

import io.bhealth.congestion.tuning.Observation.Sight;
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
 * one that is unknown or old changes nothing. Where the traffic is {@link SteadyTraffic steady}, a
 * change must pay, and victims that firm does not end earn a trial of strict.
 *
 * @param firmAfter how many windows in a row must have victims
 * @param gentleAfter how many in a row must have none
 * @param minInterval between changes, failed ones included; a rollback does not wait for it
 * @param hold how long nothing changes after a rollback
 * @param maxAge of the newest window
 * @param hasStrict whether there is a strict setting to try
 */
public record TuningPolicy(
    int firmAfter,
    int gentleAfter,
    Duration minInterval,
    Duration hold,
    Duration maxAge,
    boolean hasStrict) {
  private static final int TRIAL_WINDOWS = 2;
  private static final double WORSE_THROUGHPUT = 0.9;
  private static final double WORSE_VICTIMS = 1.5;
  private static final int MOST_DOUBLINGS = 3;

  /** A change follows a sweep at once, so it may lie in the first of so many parts of a window. */
  private static final int PARTS_OF_A_WINDOW = 10;

  public TuningPolicy(
      int firmAfter, int gentleAfter, Duration minInterval, Duration hold, Duration maxAge) {
    this(firmAfter, gentleAfter, minInterval, hold, maxAge, false);
  }

  /** How many of the latest windows {@link #advise} needs. */
  public int windowsNeeded() {
    // A trial needs windows either side of the one that held the change, and one to spare.
    return Math.max(2 * TRIAL_WINDOWS + 2, Math.max(firmAfter, gentleAfter));
  }

  /**
   * Decides.
   *
   * @param inForce FIRM, GENTLE or STRICT; null for the site's own values
   * @param windows oldest first
   */
  public Advice advise(
      @Nullable Step inForce,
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
    if (inForce == Step.STRICT ? !newest.hasThroughput() : !newest.isKnown()) {
      return Advice.keep("congestion is unknown: the latest window was not measured in full");
    }
    Instant changed = history.lastApplied().map(Change::time).orElse(Instant.MIN);
    List<Observation> recent = latest(windows, w -> !isTooLong(w));
    List<Observation> since = recent.stream().filter(w -> follows(w, changed)).toList();
    if (since.isEmpty()) {
      return Advice.keep("no whole window has passed since the last change");
    }
    List<Observation> earlier =
        known(recent).stream().filter(w -> !w.to().isAfter(changed)).toList();
    Optional<Change> tightened = history.lastTightening();
    Advice wanted =
        tightened
            .or(() -> history.lastApplied().filter(change -> change.step() == Step.GENTLE))
            .flatMap(change -> worsening(change, earlier, known(since), departures))
            .map(reason -> new Advice(Step.ROLLBACK, reason))
            .or(
                () ->
                    tightened.flatMap(
                        change ->
                            SteadyTraffic.judge(change.step(), earlier, since.get(0), departures)))
            .orElseGet(
                () -> inForce == Step.STRICT ? underStrict(history, since) : react(inForce, since));
    return wanted.step() == null
        ? wanted
        : whenAllowed(wanted, pauseBefore(wanted.step(), inForce, history, since), history, now);
  }

  private static boolean follows(Observation window, Instant change) {
    Duration part = Duration.between(window.from(), window.to()).dividedBy(PARTS_OF_A_WINDOW);
    return !window.from().plus(part).isBefore(change);
  }

  /** A gap in the sweeps says nothing of the present, and neither does what came before it. */
  private boolean isTooLong(Observation window) {
    return Duration.between(window.from(), window.to()).compareTo(longestWindow()) > 0;
  }

  private Duration longestWindow() {
    return maxAge.multipliedBy(2);
  }

  private static Advice underStrict(History history, List<Observation> since) {
    if (!history.last().equals(history.lastApplied())) {
      return new Advice(Step.FIRM, "an attempt to leave strict has failed");
    }
    return SteadyTraffic.hasChanged(since)
        ? new Advice(Step.FIRM, "the traffic is no longer that on which strict was tried")
        : Advice.keep("the setting is strict, and the traffic is steady");
  }

  private Advice react(@Nullable Step inForce, List<Observation> since) {
    List<Observation> harmed = latest(since, Observation::hasVictims);
    if (!harmed.isEmpty()) {
      String seen = "a tree had victims in the last " + Words.count(harmed.size(), "window");
      if (inForce == Step.FIRM) {
        return hasStrict && SteadyTraffic.allowsATrial(harmed)
            ? new Advice(Step.STRICT, seen + " under firm, and the traffic is steady")
            : Advice.keep(seen + ", and the setting is firm already");
      }
      return harmed.size() >= firmAfter
          ? new Advice(Step.FIRM, seen)
          : Advice.keep(seen + "; it takes " + firmAfter + " to turn firm");
    }
    int calm = latest(since, window -> window.isKnown() && !window.hasVictims()).size();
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
      Change change, List<Observation> earlier, List<Observation> since, Departures departures) {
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

  /** How long after the last change, whether or not that succeeded, a step may come. */
  private Duration pauseBefore(
      Step step, @Nullable Step inForce, History history, List<Observation> since) {
    Change last = history.last().orElse(null);
    if (last == null || last.step() == Step.RESUME) {
      return Duration.ZERO;
    }
    if (last.state() != Change.State.APPLIED) {
      return minInterval;
    }
    if (step.undoes()) {
      return Duration.ZERO;
    }
    if (last.step() == Step.ROLLBACK) {
      return held(Math.min(history.rollbacksInARow() - 1, MOST_DOUBLINGS));
    }
    if (last.step() == Step.REVERT && step != Step.GENTLE && !SteadyTraffic.hasChanged(since)) {
      return held(MOST_DOUBLINGS);
    }
    // Strict is tried straight after firm, and left as soon as its traffic has gone.
    boolean prompt =
        inForce == Step.STRICT || (step == Step.STRICT && history.lastTightening().isPresent());
    return prompt ? Duration.ZERO : minInterval;
  }

  private Duration held(int doublings) {
    return Collections.max(List.of(minInterval, hold.multipliedBy(1L << doublings)));
  }

  private static Advice whenAllowed(Advice wanted, Duration pause, History history, Instant now) {
    if (pause.isZero()) {
      return wanted;
    }
    Change last = history.last().orElseThrow();
    boolean rolledBack = last.step().undoes() && last.state() == Change.State.APPLIED;
    Duration left = Duration.between(now, last.time().plus(pause));
    return left.isNegative() || left.isZero()
        ? wanted
        : Advice.keep(
            wanted.reason()
                + ", but nothing changes for another "
                + Words.duration(left)
                + (rolledBack ? " after the rollback" : " after the last change"));
  }

  /** The latest windows in a row that pass. */
  private static List<Observation> latest(List<Observation> windows, Predicate<Observation> test) {
    int first = windows.size();
    while (first > 0 && test.test(windows.get(first - 1))) {
      first--;
    }
    return windows.subList(first, windows.size());
  }
}
