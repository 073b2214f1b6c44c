package io.bhealth.model.fabric;

import io.bhealth.model.Count;

/**
 * A counter in a sweep.
 *
 * @param raw the last value read, unsigned
 * @param count its running total over all sweeps, through resets
 */
public record SweptCounter(long raw, Count count) {
  /** Shared, because most error counters of a large fabric have never moved. */
  private static final SweptCounter STILL = new SweptCounter(0, new Count(0, 0, Count.Status.LIVE));

  public static SweptCounter of(long raw, Count count) {
    return raw == 0 && count.equals(STILL.count) ? STILL : new SweptCounter(raw, count);
  }
}
