package io.bhealth.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a campaign counted, and every promise that it saw broken. Safe for many threads. */
final class Score {
  private final Map<String, Long> counts = new TreeMap<>();
  private final List<String> broken = new ArrayList<>();

  synchronized void add(String what, long amount) {
    counts.merge(what, amount, Long::sum);
  }

  synchronized long count(String what) {
    return counts.getOrDefault(what, 0L);
  }

  synchronized void expect(boolean kept, String otherwise) {
    if (!kept) {
      broken.add(otherwise);
      System.err.println("BROKEN: " + otherwise);
    }
  }

  void expectEqual(String what, Object found, Object expected) {
    expect(found.equals(expected), what + ": " + found + ", expected " + expected);
  }

  synchronized List<String> broken() {
    return List.copyOf(broken);
  }

  @Override
  public synchronized String toString() {
    StringBuilder text = new StringBuilder();
    counts.forEach((what, count) -> text.append("%8d  %s\n".formatted(count, what)));
    return text.append("%8d  promises broken".formatted(broken.size())).toString();
  }

  synchronized Score copy() {
    Score copy = new Score();
    copy.counts.putAll(counts);
    copy.broken.addAll(broken);
    return copy;
  }
}
