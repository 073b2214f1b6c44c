package io.bhealth.judge.suspects;

import io.bhealth.model.Words;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares each end of a cable with its like, and with its own past. */
public final class EndJudge {
  private static final int FEWEST_DAYS = 4;
  private static final int ACCIDENTS = 2;
  private static final int FEWEST_ERRORS = 30;
  private static final int RECENT_DAYS = 7;
  private static final double TIMES_PEERS = 10;
  private static final double TIMES_RECENT_PEERS = 4;

  /** Low enough for a rate that doubles every ten days. The trend test is what rules out chance. */
  private static final double TIMES_EARLIER = 2;

  private final Function<EndHistory, SortedSet<LocalDate>> watched;
  private final LocalDate recent;
  private final int endsInCluster;
  private final List<WarningJudge> warnings;
  private final Peers errors;
  private final Peers recentErrors;

  private EndJudge(
      List<EndHistory> ends,
      int endsInCluster,
      LocalDate today,
      Function<EndHistory, SortedSet<LocalDate>> watched) {
    LocalDate weekStart = today.minusDays(RECENT_DAYS - 1);
    this.watched = watched;
    this.recent = weekStart;
    int size = sizeOf(ends);
    this.endsInCluster = endsInCluster;
    this.warnings =
        Stream.concat(
                Stream.of(new WarningJudge(ends, size, null)),
                ends.stream()
                    .flatMap(end -> end.warnedCounters().stream())
                    .distinct()
                    .sorted()
                    .map(counter -> new WarningJudge(ends, size, counter)))
            .toList();
    this.errors = new Peers(ends, size, end -> end.errorsWithoutWorst(ACCIDENTS, LocalDate.MIN));
    this.recentErrors = new Peers(ends, size, end -> end.errorsWithoutWorst(1, weekStart));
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

  /** Each counter is also tried alone, or links that often warn of one would hide another. */
  private Optional<Sign> warnings(EndHistory end) {
    return warnings.stream()
        .flatMap(
            judge ->
                judge.judge(end, () -> measured(end), endsInCluster * warnings.size()).stream())
        .findFirst();
  }

  private Optional<Sign> standsOut(EndHistory end) {
    double steady = end.errorsWithoutWorst(ACCIDENTS, LocalDate.MIN);
    double bar = Math.max(FEWEST_ERRORS, Math.max(TIMES_PEERS * errors.high(), errors.ceiling()));
    if (end.errors().size() <= FEWEST_DAYS || steady < bar) {
      return Optional.empty();
    }
    return end.sign(
        Sign.Kind.STANDS_OUT,
        steady / bar,
        end.errors().navigableKeySet(),
        "%s, on %d of %d days measured; %d errors without its two worst days%s"
            .formatted(
                end.totals(),
                end.errors().size(),
                measured(end).size(),
                Math.round(steady),
                errors.inWords(end.group())));
  }

  private Optional<Sign> climbs(EndHistory end) {
    NavigableMap<LocalDate, Long> lately = end.errors().tailMap(recent, true);
    double steady = end.errorsWithoutWorst(1, recent);
    double bar = Math.max(FEWEST_ERRORS, TIMES_RECENT_PEERS * recentErrors.high());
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
        || Trend.upward(daily) < Trend.BEYOND_CHANCE) {
      return Optional.empty();
    }
    return end.sign(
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
    days.addAll(end.warnings(null).keySet());
    return days;
  }

  private static int sizeOf(List<EndHistory> group) {
    return Math.max(group.size(), group.get(0).group().size());
  }
}
