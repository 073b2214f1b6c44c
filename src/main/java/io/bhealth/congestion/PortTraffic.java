package io.bhealth.congestion;

import io.bhealth.model.Delta;
import io.bhealth.model.Link;
import io.bhealth.model.fabric.FabricPort;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one port sent in a window, and how long it waited to.
 *
 * @param waitTicks the rise of PortXmitWait; a lower bound if the register filled or was reset
 */
public record PortTraffic(FabricPort port, Delta sentBytes, Delta waitTicks) {
  private static final long HALF_OF_32_BITS = 1L << 31;
  private static final int HDR_LANE_GBPS = 50;

  /** The share of the link's rate that it sent, if known. */
  public @Nullable Double load(Duration window) {
    return sentBytes.isKnown() ? share((double) sentBytes.amount(), window) : null;
  }

  /** The share of the window that it waited, if known. An estimate: see {@link #bytesPerTick}. */
  public @Nullable Double stalled(Duration window) {
    return waitTicks.isKnown()
        ? share((double) waitTicks.amount() * bytesPerTick(port.link()), window)
        : null;
  }

  /** Whether a 32-bit wait register ran full, so that the true wait can be any amount longer. */
  public boolean filled() {
    return waitTicks.isLowerBound() && waitTicks.amount() >= HALF_OF_32_BITS;
  }

  /**
   * What a link could have sent in one tick. Sweeps do not read the tick, so it is taken to be that
   * of NVIDIA's switches of the link's generation.
   */
  public static int bytesPerTick(Link link) {
    int lanes = link.width() == null ? 4 : link.width();
    return link.rateGbps() == null || link.rateGbps() / lanes >= HDR_LANE_GBPS ? 8 : 32 * lanes;
  }

  private @Nullable Double share(double bytes, Duration window) {
    Double rate = port.link().rateGbps();
    double capacity = rate == null ? 0 : rate / 8 * window.toNanos();
    return capacity <= 0 ? null : Math.min(1, bytes / capacity);
  }
}
