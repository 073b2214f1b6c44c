package io.bhealth.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for a condition, for long enough on a busy machine. */
final class Wait {
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private Wait() {}

  static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant limit = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(limit)) {
        throw new IllegalStateException("waited in vain for " + what);
      }
      Thread.sleep(50);
    }
  }
}
