package io.bhealth.host;

import io.bhealth.ib.ProgramReading;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a port keeps from one run of the programs to the next. A printed rate is the average since
 * some clear, in which an old link hides a new fault, so rates are taken between two readings.
 *
 * @param at when they last ran
 * @param baselines by signal, the totals that the next rates start from
 * @param usualBer the raw bit-error rate of about the last week, as a geometric mean
 * @param troubled whether the port has shown trouble since they ran
 * @param hurried whether trouble was why they ran
 */
record Probed(
    Moment at,
    Map<String, Baseline> baselines,
    @Nullable Double usualBer,
    boolean troubled,
    boolean hurried) {
  /** A total, with its own age or else the host's uptime. */
  record Baseline(long count, Duration clock, boolean ownClock) {}

  /** Trouble that goes on has the programs run no more often than this. */
  private static final Duration AGAIN_IN_TROUBLE = Duration.ofMinutes(5);

  /** mlxlink counts in steps of 6 s. */
  private static final Duration SHORTEST_WINDOW = Duration.ofSeconds(50);

  private static final Duration USUAL = Duration.ofDays(7);

  /** A rate this low is far from harm, however it has climbed. */
  private static final double LEAST_USUAL = 1e-9;

  static Probed never(Moment now) {
    return new Probed(now, Map.of(), null, false, false);
  }

  boolean isDue(Moment now, Duration interval) {
    Duration since = now.since(at);
    // Timers are not exact, and one a moment early would put it off by a whole turn.
    return !at.bootId().equals(now.bootId())
        || since.isNegative()
        || since.compareTo(interval.minus(interval.dividedBy(100))) >= 0
        || (troubled && (!hurried || since.compareTo(AGAIN_IN_TROUBLE) >= 0));
  }

  Probed inTrouble() {
    return new Probed(at, baselines, usualBer, true, hurried);
  }

  /** A link counts bursts of errors as it trains, which say nothing of its cable. */
  Probed retrained() {
    return new Probed(at, Map.of(), usualBer, true, hurried);
  }

  Probed withAnotherCable() {
    return new Probed(at, Map.of(), null, troubled, hurried);
  }

  /** Takes in a reading, and adds the rates that it gives. */
  Probed after(ProgramReading reading, PortName port, Moment now, List<Observation> rates) {
    Map<String, Baseline> next = new TreeMap<>();
    Double usual = usualBer;
    for (Map.Entry<String, ProgramReading.Total> entry : reading.totals().entrySet()) {
      String signal = entry.getKey();
      ProgramReading.Total total = entry.getValue();
      Duration age = total.age();
      Baseline end = new Baseline(total.count(), age == null ? now.uptime() : age, age != null);
      Baseline start = start(signal, end, now);
      Duration window = start == null ? Duration.ZERO : end.clock.minus(start.clock);
      if (start == null || window.compareTo(SHORTEST_WINDOW) < 0) {
        next.put(signal, start == null ? end : start);
        continue;
      }
      next.put(signal, end);
      double rate =
          (double) (end.count - start.count) / total.whole() / ((double) window.toMillis() / 1000);
      rates.add(Observation.rate(signal, port, now, rate, window));
      if (signal.equals(Catalogue.RAW_BER)) {
        double level = Math.max(LEAST_USUAL, rate);
        if (usual != null) {
          rates.add(Observation.rate(Catalogue.RAW_BER_CLIMB, port, now, level / usual, window));
        }
        double weight = Math.min(1, (double) window.toSeconds() / (double) USUAL.toSeconds());
        usual = usual == null ? level : usual * Math.pow(level / usual, weight);
      }
    }
    return new Probed(now, next, usual, false, troubled);
  }

  /** Null if no rise can be told. After a clear, all that a total holds is new. */
  private @Nullable Baseline start(String signal, Baseline end, Moment now) {
    Baseline last = baselines.get(signal);
    if (last == null || last.ownClock != end.ownClock || !at.bootId().equals(now.bootId())) {
      return null;
    }
    if (end.count >= last.count && end.clock.compareTo(last.clock) >= 0) {
      return last;
    }
    return end.ownClock ? new Baseline(0, Duration.ZERO, true) : null;
  }
}
