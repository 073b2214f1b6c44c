package io.bhealth.model.verify;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A verification as the poller knows it. Times are by the poller's clock, which sweeps go by.
 *
 * @param ended null until its result arrives
 */
public record Attempt(
    String host,
    String stateId,
    Verification verification,
    Instant began,
    @Nullable Instant ended,
    Proof switchEnd) {
  private static final Duration SWEEP_LAG = Duration.ofMinutes(1);

  /**
   * A sweep up to this time marks the start. The one that the start itself asks for comes a little
   * late, and still holds the errors of the repair.
   */
  public Instant startSweptBy() {
    Duration fifth = ended == null ? Duration.ZERO : Duration.between(began, ended).dividedBy(5);
    return began.plus(fifth.compareTo(SWEEP_LAG) < 0 ? fifth : SWEEP_LAG);
  }
}
