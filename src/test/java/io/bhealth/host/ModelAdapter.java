package io.bhealth.host;

import io.bhealth.campaign.Dice;
import io.bhealth.config.SourcesConfig;
import io.bhealth.ib.ProgramReading;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.sim.Decay;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An adapter of the model fabric: its true bit-error rates, and what bhealth makes of its counts.
 */
final class ModelAdapter {
  static final Duration INTERVAL = SourcesConfig.OFF.interval();
  static final int GBPS = 400;

  private static final PortName PORT = new PortName("mlx5_0", 1);
  private static final double BITS_A_SECOND = GBPS * 1e9 * 1.0625;
  private static final double DAY = 24 * 60;

  /** A rate, and the standard deviations above the median at which the real fabric has it. */
  private record Knot(double deviations, double ber) {}

  /**
   * Of 4,885 adapters, 25, 8 and 2 are above the middle three. The lowest mirrors the upper half.
   */
  private static final List<Knot> RAW =
      List.of(
          new Knot(-2.568, 1.6e-10),
          new Knot(0, 4e-9),
          new Knot(2.568, 1e-7),
          new Knot(2.941, 1e-6),
          new Knot(3.346, 1e-5),
          new Knot(3.99, 5e-4));

  /** Of those adapters, 4 and 1 are above the two before the worst. */
  private static final List<Knot> EFFECTIVE =
      List.of(
          new Knot(0, 5e-17),
          new Knot(2.326, 1e-14),
          new Knot(3.149, 1e-13),
          new Knot(3.534, 1e-12),
          new Knot(3.99, 5e-8));

  /** The drift, in powers of ten. No measurement of it was found. */
  private static final double DAILY_SWING = 0.3;

  private static final double WANDER = 0.15;
  private static final double WANDER_KEPT = Math.exp(-INTERVAL.toMinutes() / (6 * 60.0));
  private static final double JITTER = 0.1;

  final double rawBer;
  final double effectiveBer;

  private final Dice dice;
  private final double drift;
  private final double swing;
  private double wander;
  private long rawErrors;
  private long effectiveErrors;
  private Observations seen = Observations.NONE;
  private @Nullable Decay decay;
  private int decayStart;
  private @Nullable Integer firstLoss;

  /**
   * Its rates lie so many standard deviations above the median, and drift so many times the
   * ordinary.
   */
  ModelAdapter(double raw, double effective, double drift, Dice dice) {
    this.dice = dice;
    this.drift = drift;
    this.rawBer = rateAt(raw, RAW);
    this.effectiveBer = rateAt(effective, EFFECTIVE);
    this.swing = DAILY_SWING * dice.between(0, 100) / 100;
    this.wander = WANDER * dice.gaussian();
  }

  /** At the knee it loses a symbol an hour. */
  void decays(int start, double knee, double minutes) {
    decay = new Decay(Math.min(rawBer, knee / 10), knee, minutes);
    decayStart = start;
  }

  /** The minute of its first symbol error; null if it has had none. */
  @Nullable Integer firstLoss() {
    return firstLoss;
  }

  /**
   * Counts the errors of the interval that ends at a minute, and gives the rates that bhealth
   * takes.
   */
  List<Observation> read(int minute) {
    wander =
        WANDER_KEPT * wander + WANDER * Math.sqrt(1 - WANDER_KEPT * WANDER_KEPT) * dice.gaussian();
    double factor =
        Math.pow(
            10,
            drift
                * (swing * Math.sin(2 * Math.PI * minute / DAY)
                    + wander
                    + JITTER * dice.gaussian()));
    double bits = BITS_A_SECOND * INTERVAL.toSeconds();
    rawErrors += dice.poisson(meanRawBer(minute, factor) * bits);
    effectiveErrors += dice.poisson(effectiveBer * factor * bits);

    Duration age = Duration.ofDays(3).plusMinutes(minute);
    Map<String, ProgramReading.Total> totals =
        Map.of(
            Catalogue.RAW_BER, new ProgramReading.Total(rawErrors, age, BITS_A_SECOND),
            Catalogue.EFFECTIVE_BER, new ProgramReading.Total(effectiveErrors, age, BITS_A_SECOND));
    seen =
        seen.after(
            Map.of(PORT, new ProgramReading(Map.of(), totals, List.of(), null)),
            new Moment("boot", age, Instant.EPOCH.plus(age)));
    return seen.current();
  }

  /** A decay goes minute by minute. Drift moves its losses as it does its raw rate. */
  private double meanRawBer(int end, double factor) {
    if (decay == null || end <= decayStart) {
      return rawBer * factor;
    }
    int minutes = (int) INTERVAL.toMinutes();
    double sum = 0;
    for (int minute = end - minutes; minute < end; minute++) {
      double ber = decay.rawBer(Math.max(0, minute - decayStart)) * factor;
      sum += ber;
      if (firstLoss == null && minute >= decayStart && dice.poisson(decay.lossesAt(ber) / 60) > 0) {
        firstLoss = minute;
      }
    }
    return sum / minutes;
  }

  /** Log-normal between the knots, and never beyond the worst. */
  private static double rateAt(double place, List<Knot> knots) {
    double deviations = Math.min(place, knots.get(knots.size() - 1).deviations);
    int upper = 1;
    while (knots.get(upper).deviations < deviations) {
      upper++;
    }
    Knot low = knots.get(upper - 1);
    Knot high = knots.get(upper);
    return low.ber
        * Math.pow(
            high.ber / low.ber, (deviations - low.deviations) / (high.deviations - low.deviations));
  }
}
