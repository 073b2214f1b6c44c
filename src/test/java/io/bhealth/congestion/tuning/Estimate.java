package io.bhealth.congestion.tuning;

import java.util.Arrays;
import java.util.Locale;

/** A mean over seeds, and half the width of its 95% interval by Student's t. */
record Estimate(double mean, double margin) {
  private static final double Z = 1.959964;

  /** Of five values or more, from which the series for t is good to 1%. */
  static Estimate of(double... values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    double freedom = values.length - 1;
    double variance = Arrays.stream(values).map(one -> Math.pow(one - mean, 2)).sum() / freedom;
    double t =
        Z
            + (Math.pow(Z, 3) + Z) / (4 * freedom)
            + (5 * Math.pow(Z, 5) + 16 * Math.pow(Z, 3) + 3 * Z) / (96 * freedom * freedom);
    return new Estimate(mean, t * Math.sqrt(variance / values.length));
  }

  boolean isAboveZero() {
    return mean > margin;
  }

  String format(String number) {
    return String.format(Locale.ROOT, number + " +/- " + number.replace("+", ""), mean, margin);
  }
}
