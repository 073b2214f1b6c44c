package io.bhealth.judge.suspects;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** One figure of each end in a group. Ends with no history have 0. */
final class Peers {
  private final double[] sorted;

  Peers(List<EndHistory> ends, int size, ToDoubleFunction<EndHistory> figure) {
    sorted = Arrays.copyOf(ends.stream().mapToDouble(figure).toArray(), size);
    Arrays.sort(sorted);
  }

  double median() {
    return quantile(0.5);
  }

  /** What nine in ten stay within. */
  double high() {
    return quantile(0.9);
  }

  /**
   * The most that a healthy end would show. Healthy links differ by factors, so this extends their
   * spread on a log scale to the largest of so many.
   */
  double ceiling() {
    double ninthDecile = 1.28;
    double spread = (Math.log1p(high()) - Math.log1p(median())) / ninthDecile;
    double largest = Math.sqrt(2 * Math.log(sorted.length));
    return Math.expm1(Math.log1p(median()) + spread * largest);
  }

  String inWords(EndHistory.Group group) {
    long high = Math.round(high());
    return ", where nine in ten of the %d %s have %s"
        .formatted(sorted.length, group.name(), high == 0 ? "none" : "at most " + high);
  }

  /** Rounds down, so that the worst end of a small group is never its own yardstick. */
  private double quantile(double share) {
    return sorted[(int) (share * (sorted.length - 1))];
  }
}
