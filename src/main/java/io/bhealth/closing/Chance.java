package io.bhealth.closing;

import io.bhealth.model.Symptom;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How likely it is that hosts show symptoms at one instant, each for a reason of its own. */
final class Chance {
  private static final double LOG_OF_RULED_OUT = Math.log(1e-6);

  /** Symptoms a second that a host is taken to have at least: one a week. */
  private static final double LEAST_RATE = 1.0 / (7 * 86_400);

  private Chance() {}

  /** For one host and second: the highest of the least, the last hour's and the last day's. */
  static double rateBefore(List<Symptom> own, Instant time, int clusterSize) {
    double rate = LEAST_RATE;
    Instant until = time.minus(Duration.ofMinutes(2));
    for (Duration span : List.of(Duration.ofHours(1), Coincidence.MEMORY)) {
      long hosts =
          own.stream()
              .filter(
                  one -> one.latest().isBefore(until) && one.latest().isAfter(until.minus(span)))
              .map(Symptom::host)
              .distinct()
              .count();
      rate = Math.max(rate, (double) hosts / (double) span.toSeconds() / clusterSize);
    }
    return rate;
  }

  /** Takes the witnesses with the shortest steps first, since a long step overlaps anything. */
  static boolean isRuledOut(List<Symptom> witnesses, double perSecond, int fewest) {
    Map<String, Long> seconds = new HashMap<>();
    for (Symptom one : witnesses) {
      long step = Math.max(0, Duration.between(one.since(), one.seen()).toSeconds());
      seconds.merge(one.host(), step + 2 * Coincidence.SLACK.toSeconds(), Math::min);
    }
    int hosts = 0;
    double logOfFactorial = 0;
    for (long step : seconds.values().stream().sorted().toList()) {
      hosts++;
      logOfFactorial += Math.log(hosts);
      double mean = perSecond * (double) step;
      // Poisson's tail, bounded by a geometric series.
      if (hosts >= fewest
          && hosts > mean
          && hosts * Math.log(mean) - mean - logOfFactorial - Math.log(1 - mean / (hosts + 1))
              < LOG_OF_RULED_OUT) {
        return true;
      }
    }
    return false;
  }
}
