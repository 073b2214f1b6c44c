package io.bhealth.congestion.tuning;

import java.time.Instant;

/** The traffic that has gone because its jobs ended, and not because of a setting. */
@FunctionalInterface
public interface Departures {
  /** How much of a window's throughput belonged to jobs that had ended by some later time. */
  double gbps(Observation window, Instant until);
}
