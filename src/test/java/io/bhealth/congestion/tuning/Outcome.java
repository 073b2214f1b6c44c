package io.bhealth.congestion.tuning;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/**
 * How a day went.
 *
 * @param samples one for each equal part of it
 * @param changes of the setting
 */
record Outcome(List<Sample> samples, int changes) {
  /** Out of 100. */
  double score() {
    return 100 * samples.stream().mapToDouble(Sample::score).average().orElseThrow();
  }

  /** The percentage of their traffic that arrived. */
  double victimsThroughput() {
    return 100 * known(Sample::victims).average().orElseThrow();
  }

  /** As a multiple of the least possible. */
  double completionTime() {
    return known(Sample::contributors).map(speed -> 1 / speed).average().orElseThrow();
  }

  private DoubleStream known(Function<Sample, OptionalDouble> figure) {
    return samples.stream().flatMapToDouble(sample -> figure.apply(sample).stream());
  }
}
