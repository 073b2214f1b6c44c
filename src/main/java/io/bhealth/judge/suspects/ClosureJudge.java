package io.bhealth.judge.suspects;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the hosts that are closed again and again, or would be in observe mode. */
public final class ClosureJudge {
  private static final int FEWEST_DAYS = 3;

  /** So many hosts closed this close together share a cause, such as their switch. */
  private static final int CROWD = 5;

  private static final Duration TOGETHER = Duration.ofMinutes(5);

  /** A decision to close. */
  public record Closure(String host, Instant time, boolean done, String reason) {}

  private ClosureJudge() {}

  public static List<Sign> signs(List<Closure> oldestFirst) {
    Map<String, List<Closure>> byHost = new TreeMap<>();
    int from = 0;
    int to = 0;
    for (Closure closure : oldestFirst) {
      while (oldestFirst.get(from).time().isBefore(closure.time().minus(TOGETHER))) {
        from++;
      }
      while (to < oldestFirst.size()
          && !oldestFirst.get(to).time().isAfter(closure.time().plus(TOGETHER))) {
        to++;
      }
      if (oldestFirst.subList(from, to).stream().map(Closure::host).distinct().limit(CROWD).count()
          < CROWD) {
        byHost.computeIfAbsent(closure.host(), unused -> new ArrayList<>()).add(closure);
      }
    }
    return byHost.values().stream().flatMap(closures -> sign(closures).stream()).toList();
  }

  private static Optional<Sign> sign(List<Closure> closures) {
    SortedSet<LocalDate> days = new TreeSet<>();
    closures.forEach(closure -> days.add(Days.of(closure.time())));
    if (days.size() < FEWEST_DAYS) {
      return Optional.empty();
    }
    Closure last = closures.get(closures.size() - 1);
    long done = closures.stream().filter(Closure::done).count();
    String verb =
        done == closures.size()
            ? "closed"
            : done == 0 ? "would have been closed" : "closed, or would have been,";
    return Optional.of(
        new Sign(
            new Subject.Host(last.host()),
            Sign.Kind.CLOSURES,
            (double) days.size() / FEWEST_DAYS,
            days,
            "%s %d times on %d days from %s to %s; the latest: %s"
                .formatted(
                    verb, closures.size(), days.size(), days.first(), days.last(), last.reason())));
  }
}
