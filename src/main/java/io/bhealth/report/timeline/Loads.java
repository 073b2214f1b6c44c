package io.bhealth.report.timeline;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Moment;
import io.bhealth.model.PortSample;
import io.bhealth.model.Sample;
import io.bhealth.model.Traffic;
import io.bhealth.window.OpenRun;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up, step by step, what some hosts' odometers say of their links. */
final class Loads {
  private final Steps steps;
  private final double[] weighted;
  private final long[] linkMillis;
  private final double[] peak;
  private final long[] watchedMillis;

  Loads(Steps steps) {
    this.steps = steps;
    weighted = new double[steps.count()];
    linkMillis = new long[steps.count()];
    peak = new double[steps.count()];
    watchedMillis = new long[steps.count()];
  }

  /** Takes one host's samples in order. Nothing is known across a reboot. */
  void add(List<Sample> samples) {
    for (int i = 1; i < samples.size(); i++) {
      Sample earlier = samples.get(i - 1);
      Sample later = samples.get(i);
      if (later.epoch().isSameAs(earlier.epoch())) {
        for (PortSample port : later.ports()) {
          if (port.status().isInUse()) {
            earlier
                .port(port.name())
                .ifPresent(before -> add(before, port, earlier.at(), later.at()));
          }
        }
      }
    }
  }

  /** Whether any error counter was being read then. */
  boolean isWatched(int step) {
    return isMostOfAStep(watchedMillis[step]);
  }

  @Nullable Double mean(int step) {
    return isMostOfAStep(linkMillis[step]) ? weighted[step] / linkMillis[step] : null;
  }

  @Nullable Double peak(int step) {
    return isMostOfAStep(linkMillis[step]) ? peak[step] : null;
  }

  private boolean isMostOfAStep(long millis) {
    return millis * 2 >= steps.step().toMillis();
  }

  private void add(PortSample before, PortSample after, Moment from, Moment to) {
    Map<String, Delta> deltas = OpenRun.deltas(before.odometer(), after.odometer());
    if (deltas.entrySet().stream()
        .anyMatch(
            entry -> entry.getValue().isKnown() && Counter.roleOf(entry.getKey()).isError())) {
      steps.forEachIn(
          from.onClockOf(to), to.time(), (step, millis) -> watchedMillis[step] += millis);
    }
    Double rate = after.status().link().rateGbps();
    Double load =
        Traffic.of(deltas)
            .load(rate != null ? rate : before.status().link().rateGbps(), to.since(from));
    if (load != null) {
      steps.forEachIn(
          from.onClockOf(to),
          to.time(),
          (step, millis) -> {
            weighted[step] += load * millis;
            linkMillis[step] += millis;
            if (isMostOfAStep(millis)) {
              peak[step] = Math.max(peak[step], load);
            }
          });
    }
  }
}
