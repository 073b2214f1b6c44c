package io.bhealth.report.timeline;

import java.time.Duration;
import java.time.Instant;

/** A period cut into equal steps, two of whose edges are a job's start and end. */
public record Steps(Instant from, Duration step, int count) {
  private static final int IN_JOB = 60;
  private static final int EITHER_SIDE = 30;
  private static final Duration SHORTEST = Duration.ofSeconds(1);

  /** Takes a step's index, and the milliseconds of a span that lie in it. */
  interface Overlap {
    void accept(int index, long millis);
  }

  static Steps around(Instant start, Instant end) {
    long millis = (Duration.between(start, end).toMillis() + IN_JOB - 1) / IN_JOB;
    Duration step = Duration.ofMillis(Math.max(SHORTEST.toMillis(), millis));
    return new Steps(start.minus(step.multipliedBy(EITHER_SIDE)), step, IN_JOB + 2 * EITHER_SIDE);
  }

  public Instant to() {
    return from.plus(step.multipliedBy(count));
  }

  void forEachIn(Instant start, Instant end, Overlap action) {
    long length = step.toMillis();
    long first = start.toEpochMilli() - from.toEpochMilli();
    long last = end.toEpochMilli() - from.toEpochMilli();
    for (long index = Math.max(0, first / length); index < count; index++) {
      long millis = Math.min(last, (index + 1) * length) - Math.max(first, index * length);
      if (millis <= 0) {
        return;
      }
      action.accept((int) index, millis);
    }
  }
}
