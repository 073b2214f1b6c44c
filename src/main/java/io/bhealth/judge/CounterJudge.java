package io.bhealth.judge;

import io.bhealth.model.Counter;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.PortId;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.Severity;
import io.bhealth.model.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges error counters. A limit is reached by one port's rise in its worst hour. A step of over an
 * hour is prorated, but still warns if its total is past the fail limit. Limits of 1 are plain
 * counts, and so are flaps, which are counted over 24 hours of one boot.
 */
public final class CounterJudge {
  /** How far back a rise can still add to a failure. */
  public static final Duration MEMORY = Counter.Role.FLAP.period();

  private final Limits limits;

  public CounterJudge(Limits limits) {
    this.limits = limits;
  }

  /** The judge with one host's limits. */
  CounterJudge on(@Nullable String host) {
    return new CounterJudge(limits.on(host));
  }

  /**
   * Judges a host's rises across jobs.
   *
   * @param now the host's newest moment
   * @param spent rises up to this moment do not count
   * @param isRecent a finding needs a rise that passes this test; older ones only add to it
   */
  public List<Finding> judgeHost(
      String host,
      List<PortStatus> ports,
      List<Rise> rises,
      Moment now,
      @Nullable Moment spent,
      Predicate<Rise> isRecent) {
    List<Finding> findings = new ArrayList<>();
    for (PortStatus port : ports) {
      Map<String, List<Rise>> byCounter = new TreeMap<>();
      for (Rise rise : rises) {
        boolean earlierBootsFlap =
            Counter.roleOf(rise.counter()) == Counter.Role.FLAP
                && !rise.to().bootId().equals(now.bootId());
        if (rise.port().equals(port.name())
            && port.isInUse()
            && !earlierBootsFlap
            && !isSpent(rise, spent, now)) {
          byCounter.computeIfAbsent(rise.counter(), unused -> new ArrayList<>()).add(rise);
        }
      }
      for (List<Rise> series : byCounter.values()) {
        judge(host, PortId.of(port), series, now, isRecent)
            .map(port::temper)
            .ifPresent(findings::add);
      }
    }
    return findings;
  }

  /** Judges the rises of one counter on one port. The evidence is the worst period's. */
  public Optional<Finding> judge(
      String host, PortId port, List<Rise> series, Moment clock, Predicate<Rise> isRecent) {
    return on(host).judge(series, clock, isRecent).map(finding -> finding.at(host, port, null));
  }

  /** The same, with no place yet. */
  Optional<Finding> judge(List<Rise> series, Moment clock, Predicate<Rise> isRecent) {
    List<Rise> rises = new ArrayList<>(series);
    rises.sort(Comparator.comparing(rise -> rise.to().onClockOf(clock)));
    Peak plain = Peak.plain(rises, clock, isRecent);
    return plain.rises().isEmpty()
        ? Optional.empty()
        : rate(plain, Peak.prorated(rises, clock, isRecent), load(plain.rises()))
            .map(rating -> rating.finding(null, null, evidence(rating.peak(), clock)));
  }

  /** Judges a run's rises. Whether its link was idle is a question about all of the run. */
  Optional<Finding> judge(Tally run, Moment clock, boolean lowerBound, @Nullable Double load) {
    return rate(
            new Peak(run.plainPeak(), run.lastPeriod()),
            new Peak(run.proratedPeak(), run.lastPeriod()),
            load)
        .map(
            rating ->
                rating.finding(
                    null,
                    null,
                    new Evidence(
                        run.counter(),
                        run.amount(),
                        lowerBound,
                        rating.peak().amount(),
                        run.from().onClockOf(clock),
                        run.to().onClockOf(clock),
                        load)));
  }

  /** Whether a site has limits for the counter. */
  boolean judges(String counter) {
    return limits.counters().containsKey(counter);
  }

  /** Whether some part of these rises could reach a limit, under any load. */
  boolean mayReachALimit(Tally rises) {
    Limit limit = limits.counters().get(rises.counter());
    Long lowest = limit == null ? null : limit.lowest();
    return lowest != null && rises.plainPeak() >= lowest;
  }

  private Optional<Rating> rate(Peak plain, Peak prorated, @Nullable Double load) {
    Limit limit = limits.counters().get(plain.rises().get(0).counter());
    if (limit == null) {
      return Optional.empty();
    }
    Optional<Rating> rating =
        reached(Severity.FAIL, limit.fail(), plain, prorated)
            .or(() -> reached(Severity.WARN, limit.warn(), plain, prorated));
    if (rating.isPresent()) {
      return rating;
    }
    if (limit.fail() != null && plain.amount() >= limit.fail()) {
      return Optional.of(
          new Rating(Severity.WARN, limit.fail(), new Peak(prorated.amount(), plain.rises())));
    }
    return Traffic.isIdle(load)
        ? reached(Severity.WARN, limit.idleWarn(), plain, prorated)
        : Optional.empty();
  }

  /**
   * Nobody knows when within its step a rise came, so one that straddles the moment goes with the
   * larger part of the step. A program's step is too long for that, and is spent whole.
   */
  private static boolean isSpent(Rise rise, @Nullable Moment spent, Moment now) {
    Moment middle =
        Counter.isPeriodic(rise.counter())
            ? rise.from()
            : rise.from().plus(rise.to().since(rise.from()).dividedBy(2));
    return spent != null && !middle.onClockOf(now).isAfter(spent.onClockOf(now));
  }

  private static Optional<Rating> reached(
      Severity severity, @Nullable Long limit, Peak plain, Peak prorated) {
    if (limit == null) {
      return Optional.empty();
    }
    Peak peak = limit == 1 ? plain : prorated;
    return peak.amount() >= limit
        ? Optional.of(new Rating(severity, limit, peak))
        : Optional.empty();
  }

  private static Evidence evidence(Peak peak, Moment clock) {
    List<Rise> rises = peak.rises();
    return new Evidence(
        rises.get(0).counter(),
        rises.stream().mapToLong(Rise::amount).sum(),
        rises.stream().anyMatch(Rise::lowerBound),
        peak.amount(),
        rises.get(0).from().onClockOf(clock),
        rises.get(rises.size() - 1).to().onClockOf(clock),
        load(rises));
  }

  /** The mean load while the counter rose. */
  static @Nullable Double load(List<Rise> rises) {
    double weighted = 0;
    double millis = 0;
    for (Rise rise : rises) {
      Double load = rise.load();
      if (load == null) {
        return null;
      }
      double weight = (double) Math.max(1, rise.to().since(rise.from()).toMillis());
      weighted += load * weight;
      millis += weight;
    }
    return weighted / millis;
  }
}
