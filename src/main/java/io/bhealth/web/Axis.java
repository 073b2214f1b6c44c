package io.bhealth.web;

import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The vertical scale that all of a host's charts of one unit share, so that ports compare. */
record Axis(boolean logarithmic, double bottom, double top, double step) {
  private static final int MOST_STEPS = 6;

  /** Rates under this are drawn as this. */
  private static final double LEAST_RATE = 1e-20;

  /** It takes in all of the values. A logarithmic one keeps its bottom for a rate of 0. */
  static Axis over(boolean logarithmic, DoubleStream values) {
    DoubleSummaryStatistics range =
        values
            .filter(value -> Double.isFinite(value) && (!logarithmic || value > 0))
            .map(value -> logarithmic ? exponent(value) : value)
            .summaryStatistics();
    double low = range.getCount() == 0 ? -12 : range.getMin() - (logarithmic ? 2 : 0.5);
    double high = range.getCount() == 0 ? -6 : range.getMax() + 0.5;
    double rough = Math.max(1, (high - low) / MOST_STEPS);
    double power = Math.pow(10, Math.floor(Math.log10(rough)));
    double step =
        logarithmic
            ? Math.ceil(rough)
            : DoubleStream.of(1, 2, 5, 10)
                .map(times -> times * power)
                .filter(one -> one >= rough)
                .min()
                .orElse(rough);
    return new Axis(
        logarithmic, Math.floor(low / step) * step, Math.ceil(high / step) * step, step);
  }

  /** From 0 at the bottom to 1 at the top. */
  double share(double value) {
    double level = !logarithmic ? value : value > 0 ? exponent(value) : bottom;
    return Math.max(0, Math.min(1, (level - bottom) / (top - bottom)));
  }

  /** The values to label. */
  DoubleStream ticks() {
    return IntStream.rangeClosed(0, (int) Math.round((top - bottom) / step))
        .mapToDouble(
            nth ->
                !logarithmic
                    ? bottom + nth * step
                    : nth == 0 ? 0 : Math.pow(10, bottom + nth * step));
  }

  private static double exponent(double rate) {
    return Math.log10(Math.max(LEAST_RATE, rate));
  }
}
