package io.bhealth.judge.suspects;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ends of one group that warn on more days than their like. A day on which many warned,
 * as when a switch restarts, says little about any of them.
 */
final class WarningJudge {
  private static final int FEWEST_DAYS = 4;
  private static final int TIMES_PEERS = 3;

  /** Even among spotless peers, a link is allowed a warning in 200 days. */
  private static final double LEAST_DAILY_CHANCE = 0.005;

  private final @Nullable String counter;
  private final int size;
  private final Peers peers;
  private final Map<LocalDate, Integer> warnedOn = new HashMap<>();

  /** Goes by the warnings about one counter, or by all if that is null. */
  WarningJudge(List<EndHistory> ends, int size, @Nullable String counter) {
    this.counter = counter;
    this.size = size;
    this.peers = new Peers(ends, size, end -> end.warnings(counter).size());
    ends.forEach(
        end -> end.warnings(counter).keySet().forEach(day -> warnedOn.merge(day, 1, Integer::sum)));
  }

  Optional<Sign> judge(EndHistory end, Supplier<SortedSet<LocalDate>> daysMeasured, int tests) {
    NavigableMap<LocalDate, String> warnings = end.warnings(counter);
    int days = warnings.size();
    if (days < FEWEST_DAYS || days <= TIMES_PEERS * peers.high()) {
      return Optional.empty();
    }
    SortedSet<LocalDate> measured = daysMeasured.get();
    List<Double> chances = new ArrayList<>();
    for (LocalDate day : measured) {
      double others = warnedOn.getOrDefault(day, 0) - (warnings.containsKey(day) ? 1 : 0);
      chances.add(Math.max(LEAST_DAILY_CHANCE, others / Math.max(1, size - 1)));
    }
    return end.sign(
        Sign.Kind.WARNINGS,
        Chance.margin(Chance.ofAtLeast(days, chances), tests),
        warnings.navigableKeySet(),
        "%swarnings on %d of %d days measured%s; the latest, on %s: %s"
            .formatted(
                counter == null ? "" : counter + " ",
                days,
                measured.size(),
                peers.inWords(end.group()),
                warnings.lastKey(),
                warnings.lastEntry().getValue()));
  }
}
