package io.bhealth.campaign;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one checker got right and wrong. */
final class Score {
  final Map<String, Long> counts = new TreeMap<>();
  final List<Integer> minutesToClose = new ArrayList<>();
  final List<String> mistakes = new ArrayList<>();

  void add(String measure, long count) {
    counts.merge(measure, count, Long::sum);
  }

  void add(Score other) {
    other.counts.forEach(this::add);
    minutesToClose.addAll(other.minutesToClose);
    mistakes.addAll(other.mistakes);
  }

  long get(String measure) {
    return counts.getOrDefault(measure, 0L);
  }

  /** The minutes within which this share of the closed faults were closed. */
  int minutesToClose(double share) {
    List<Integer> sorted = minutesToClose.stream().sorted().toList();
    return sorted.isEmpty() ? 0 : sorted.get((int) Math.ceil(share * sorted.size()) - 1);
  }

  boolean meetsTargets() {
    return get("false closures") * 10_000 <= get("host-days")
        && get("missed faults") * 100 <= get("faults")
        && get("rises blamed on the wrong job") == 0;
  }
}
