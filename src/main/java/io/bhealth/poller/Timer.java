package io.bhealth.poller;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Tells when something is due again, also after the clock was stepped back. */
final class Timer {
  private final Clock clock;
  private Instant start = Instant.EPOCH;

  Timer(Clock clock) {
    this.clock = clock;
  }

  void restart() {
    start = clock.instant();
  }

  boolean hasRun(Duration length) {
    return hasPassed(length, start);
  }

  boolean hasPassed(Duration length, Instant since) {
    return Duration.between(since, clock.instant()).abs().compareTo(length) >= 0;
  }
}
