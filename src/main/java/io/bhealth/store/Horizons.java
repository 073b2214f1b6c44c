package io.bhealth.store;

/** The times before which each tier has expired, in milliseconds by the poller's clock. */
public record Horizons(long now, long detail, long jobs, long findings) {
  /** A job's report reads the day before it, so its evidence outlasts it by a little. */
  long evidence() {
    return findings - Tables.EVIDENCE_SPAN.toMillis();
  }
}
