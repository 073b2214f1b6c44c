package io.bhealth.judge.suspects;

import java.util.HashMap;
import java.util.Map;

/** Mann and Kendall's test, which goes by order alone, so that no single burst makes a trend. */
final class Trend {
  /** In standard deviations. */
  static final double BEYOND_CHANCE = 3.3;

  private Trend() {}

  /** By how many standard deviations later values exceed earlier ones more often than not. */
  static double upward(long[] values) {
    long balance = 0;
    Map<Long, Integer> ties = new HashMap<>();
    for (int later = 0; later < values.length; later++) {
      ties.merge(values[later], 1, Integer::sum);
      for (int earlier = 0; earlier < later; earlier++) {
        balance += Long.signum(values[later] - values[earlier]);
      }
    }
    double variance =
        variance(values.length) - ties.values().stream().mapToDouble(Trend::variance).sum();
    return balance <= 0 ? 0 : (double) (balance - 1) / Math.sqrt(variance);
  }

  private static double variance(int count) {
    return count * (count - 1.0) * (2.0 * count + 5) / 18;
  }
}
