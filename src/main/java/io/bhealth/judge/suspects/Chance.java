package io.bhealth.judge.suspects;

import java.util.List;

/** How likely a count is by chance alone. */
final class Chance {
  /** A result counts if chance would give it anywhere in the cluster at most this often. */
  static final double ANYWHERE = 0.1;

  private static final double STEEPEST_TILT = 30;

  private Chance() {}

  /**
   * Chernoff's upper bound on the chance that independent trials add up to a total or more. It
   * holds for any outcomes between 0 and 1, so a trial may be a batch that fails as one.
   */
  static double ofAtLeast(double total, List<Double> means) {
    double low = 0;
    double high = STEEPEST_TILT;
    while (high - low > 1e-4) {
      double tilt = (low + high) / 2;
      double odds = Math.exp(tilt);
      double tilted = means.stream().mapToDouble(p -> p * odds / (1 - p + p * odds)).sum();
      if (tilted < total) {
        low = tilt;
      } else {
        high = tilt;
      }
    }
    double growth = Math.expm1(low);
    double log = means.stream().mapToDouble(p -> Math.log1p(p * growth)).sum() - low * total;
    return Math.max(Double.MIN_NORMAL, Math.min(1, Math.exp(log)));
  }

  /**
   * How many times further out than is needed a chance lies, after so many tests. 1 just counts.
   */
  static double margin(double chance, int tests) {
    return Math.log(chance) / Math.log(ANYWHERE / Math.max(10, tests));
  }
}
