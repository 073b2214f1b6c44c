package io.bhealth.campaign;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one checker got right and wrong. */
final class Score {
  final List<Integer> minutesToClose = new ArrayList<>();
  final List<String> mistakes = new ArrayList<>();

  private final Map<Measure, Map<String, Long>> counts = new EnumMap<>(Measure.class);

  void add(Measure measure, long count) {
    add(measure, "", count);
  }

  void add(Measure measure, String kind, long count) {
    byKind(measure).merge(kind, count, Long::sum);
  }

  void add(Score other) {
    other.counts.forEach(
        (measure, kinds) -> kinds.forEach((kind, count) -> add(measure, kind, count)));
    minutesToClose.addAll(other.minutesToClose);
    mistakes.addAll(other.mistakes);
  }

  Map<String, Long> byKind(Measure measure) {
    return counts.computeIfAbsent(measure, unused -> new TreeMap<>());
  }

  long get(Measure measure) {
    return byKind(measure).values().stream().mapToLong(Long::longValue).sum();
  }

  /** The minutes within which this share of the closed faults were closed. */
  int minutesToClose(double share) {
    List<Integer> sorted = minutesToClose.stream().sorted().toList();
    return sorted.isEmpty() ? 0 : sorted.get((int) Math.ceil(share * sorted.size()) - 1);
  }

  boolean meetsTargets() {
    return get(Measure.LEFT_CLOSED) == 0
        && get(Measure.MISSED) * 1000 <= get(Measure.VISIBLE)
        && get(Measure.UNDONE) == 0
        && get(Measure.WRONGLY_BLAMED) == 0;
  }
}
