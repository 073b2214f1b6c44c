package io.bhealth.judge.suspects;

import io.bhealth.model.Words;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Compares each end of a cable with its like, and with its own past. */
public final class EndJudge {
  private static final int FEWEST_DAYS = 4;
  private static final int ACCIDENTS = 2;
  private static final int FEWEST_ERRORS = 30;
  private static final int RECENT_DAYS = 7;
  private static final double TIMES_PEERS = 10;
  private static final double TIMES_EARLIER = 4;
  private static final double TREND_DEVIATIONS = 3.3;

  /** Even among spotless peers, a link is allowed a warning in 200 days. */
  private static final double LEAST_DAILY_CHANCE = 0.005;

  private final Function<EndHistory, SortedSet<LocalDate>> watched;
  private final LocalDate recent;
  private final int size;
  private final int endsInCluster;
  private final Peers warningDays;
  private final Peers errors;
  private final Peers recentErrors;
  private final Map<LocalDate, Integer> warnedOn = new HashMap<>();

  private EndJudge(
      List<EndHistory> ends,
      int endsInCluster,
      LocalDate today,
      Function<EndHistory, SortedSet<LocalDate>> watched) {
    LocalDate weekStart = today.minusDays(RECENT_DAYS - 1);
    this.watched = watched;
    this.recent = weekStart;
    this.size = sizeOf(ends);
    this.endsInCluster = endsInCluster;
    this.warningDays = new Peers(ends, size, end -> end.warnings().size());
    this.errors = new Peers(ends, size, end -> end.errorsWithoutWorst(ACCIDENTS, LocalDate.MIN));
    this.recentErrors = new Peers(ends, size, end -> end.errorsWithoutWorst(1, weekStart));
    ends.forEach(
        end -> end.warnings().keySet().forEach(day -> warnedOn.merge(day, 1, Integer::sum)));
  }

  /**
   * Finds the signs.
   *
   * @param watched the days on which an end was measured; other days are unknown, not clean
   */
  public static List<Sign> signs(
      List<EndHistory> ends, LocalDate today, Function<EndHistory, SortedSet<LocalDate>> watched) {
    List<Sign> signs = new ArrayList<>();
    Collection<List<EndHistory>> groups =
        ends.stream().collect(Collectors.groupingBy(EndHistory::group)).values();
    // Every end of every group is a chance to be unlucky.
    int endsInCluster = groups.stream().mapToInt(EndJudge::sizeOf).sum();
    for (List<EndHistory> group : groups) {
      EndJudge judge = new EndJudge(group, endsInCluster, today, watched);
      for (EndHistory end : group) {
        judge.warnings(end).ifPresent(signs::add);
        judge.standsOut(end).ifPresent(signs::add);
        judge.climbs(end).ifPresent(signs::add);
      }
    }
    return signs;
  }

  /** A day on which many ends warned, as when a switch restarts, says little about any of them. */
  private Optional<Sign> warnings(EndHistory end) {
    int days = end.warnings().size();
    if (days < FEWEST_DAYS || days <= 3 * warningDays.high()) {
      return Optional.empty();
    }
    SortedSet<LocalDate> measured = measured(end);
    List<Double> chances = new ArrayList<>();
    for (LocalDate day : measured) {
      double others = warnedOn.getOrDefault(day, 0) - (end.warnings().containsKey(day) ? 1 : 0);
      chances.add(Math.max(LEAST_DAILY_CHANCE, others / Math.max(1, size - 1)));
    }
    return sign(
        end,
        Sign.Kind.WARNINGS,
        Chance.margin(Chance.ofAtLeast(days, chances), endsInCluster),
        end.warnings().navigableKeySet(),
        "warnings on %d of %d days measured%s; the latest, on %s: %s"
            .formatted(
                days,
                measured.size(),
                among(end, warningDays),
                end.warnings().lastKey(),
                end.warnings().lastEntry().getValue()));
  }

  private Optional<Sign> standsOut(EndHistory end) {
    double steady = end.errorsWithoutWorst(ACCIDENTS, LocalDate.MIN);
    double bar = Math.max(FEWEST_ERRORS, Math.max(TIMES_PEERS * errors.high(), errors.ceiling()));
    if (end.errors().size() <= FEWEST_DAYS || steady < bar) {
      return Optional.empty();
    }
    return sign(
        end,
        Sign.Kind.STANDS_OUT,
        steady / bar,
        end.errors().navigableKeySet(),
        "%s, on %d of %d days measured; %d errors without its two worst days%s"
            .formatted(
                end.totals(),
                end.errors().size(),
                measured(end).size(),
                Math.round(steady),
                among(end, errors)));
  }

  private Optional<Sign> climbs(EndHistory end) {
    NavigableMap<LocalDate, Long> lately = end.errors().tailMap(recent, true);
    double steady = end.errorsWithoutWorst(1, recent);
    double bar = Math.max(FEWEST_ERRORS, TIMES_EARLIER * recentErrors.high());
    if (lately.size() < FEWEST_DAYS || steady < bar) {
      return Optional.empty();
    }
    SortedSet<LocalDate> measured = measured(end);
    int daysBefore = measured.headSet(recent).size();
    int daysSince = measured.size() - daysBefore;
    double since = end.errorsWithoutWorst(0, recent);
    double before = end.errorsWithoutWorst(0, LocalDate.MIN) - since;
    long[] daily = measured.stream().mapToLong(day -> end.errors().getOrDefault(day, 0L)).toArray();
    if (daysBefore < FEWEST_DAYS
        || since / daysSince < TIMES_EARLIER * before / daysBefore
        || Trend.upward(daily) < TREND_DEVIATIONS) {
      return Optional.empty();
    }
    return sign(
        end,
        Sign.Kind.CLIMBING,
        steady / bar,
        lately.navigableKeySet(),
        "%s errors a day in the last %d days measured, up from %s a day in the %d before; in all, %s"
            .formatted(
                Words.rounded(since / daysSince, 2),
                daysSince,
                Words.rounded(before / daysBefore, 2),
                daysBefore,
                end.totals()));
  }

  private SortedSet<LocalDate> measured(EndHistory end) {
    SortedSet<LocalDate> days = new TreeSet<>(watched.apply(end));
    days.addAll(end.errors().keySet());
    days.addAll(end.warnings().keySet());
    return days;
  }

  private String among(EndHistory end, Peers peers) {
    long high = Math.round(peers.high());
    return ", where nine in ten of the %d %s have %s"
        .formatted(size, end.group().name(), high == 0 ? "none" : "at most " + high);
  }

  private static Optional<Sign> sign(
      EndHistory end, Sign.Kind kind, double margin, SortedSet<LocalDate> days, String words) {
    return margin < 1
        ? Optional.empty()
        : Optional.of(new Sign(end.subject(), kind, margin, days, end.place() + ": " + words));
  }

  private static int sizeOf(List<EndHistory> group) {
    return Math.max(group.size(), group.get(0).group().size());
  }
}
