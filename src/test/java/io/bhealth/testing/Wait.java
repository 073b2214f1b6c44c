package io.bhealth.testing;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for a condition, for long enough on a busy machine. */
public final class Wait {
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private Wait() {}

  public static void until(String what, Callable<Boolean> condition) throws Exception {
    until(condition, () -> what);
  }

  /** The explanation, such as a log, is read only on giving up. */
  public static void until(Callable<Boolean> condition, Callable<String> explanation)
      throws Exception {
    Instant limit = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(limit)) {
        throw new AssertionError("waited in vain: " + explanation.call());
      }
      Thread.sleep(50);
    }
  }
}
