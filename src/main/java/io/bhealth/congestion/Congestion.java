package io.bhealth.congestion;

import io.bhealth.model.Delta;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one window showed.
 *
 * @param deliveredBytes what the switches sent to adapters; a lower bound if some were not measured
 * @param load that, as a share of the measured adapters' rates
 * @param trees the surest first, and then the largest
 * @param unexplained how many ports waited outside these trees
 * @param unmeasured how many switch ports' wait is unknown
 * @param inexact how many ports' bytes to an adapter are unknown or a lower bound; null in a window
 *     that was stored without the count
 */
public record Congestion(
    Instant from,
    Instant to,
    Delta deliveredBytes,
    @Nullable Double load,
    List<Tree> trees,
    int unexplained,
    int unmeasured,
    boolean partial,
    @Nullable Integer inexact) {

  public Congestion(
      Instant from,
      Instant to,
      Delta deliveredBytes,
      @Nullable Double load,
      List<Tree> trees,
      int unexplained,
      int unmeasured,
      boolean partial) {
    this(from, to, deliveredBytes, load, trees, unexplained, unmeasured, partial, null);
  }

  /** The fabric's throughput, or null if it is unknown. */
  public @Nullable Double throughputGbps() {
    long nanos = Duration.between(from, to).toNanos();
    return deliveredBytes.isKnown() && nanos > 0 ? 8.0 * deliveredBytes.amount() / nanos : null;
  }
}
