package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/**
 * A link at one moment. Rate and width are null when unreadable, and when the link has not trained:
 * sysfs shows a meaningless rate for such a port.
 *
 * @param width the number of lanes
 * @param fdr10 whether it is FDR10, which shows QDR's rate and carries a quarter more
 */
public record Link(
    LinkState state, @Nullable Double rateGbps, @Nullable Integer width, boolean fdr10) {
  public static final Link UNKNOWN = new Link(LinkState.UNKNOWN, null, null);
  public static final Link MISSING = new Link(LinkState.MISSING, null, null);

  /** From SDR to the generation after XDR. */
  private static final double[] LANE_GBPS = {2.5, 5, 10, 14, 25, 50, 100, 200, 400};

  private static final int[] ADAPTER_WIDTHS = {1, 2, 4, 8};

  public Link(LinkState state, @Nullable Double rateGbps, @Nullable Integer width) {
    this(state, rateGbps, width, false);
  }

  /** This link, of unknown speed if no adapter's lanes make up its rate and width. */
  @Internal
  public Link believable() {
    for (int lanes : ADAPTER_WIDTHS) {
      for (double lane : LANE_GBPS) {
        if ((width == null || width == lanes) && (rateGbps == null || rateGbps == lane * lanes)) {
          return this;
        }
      }
    }
    return new Link(state, null, null);
  }

  /** Down is worse than slow, and slow worse than fast. Unknown is neither better nor worse. */
  public boolean isWorseThan(Link other) {
    if (!state.isUp() || !other.state.isUp()) {
      return state.isDown() && !other.state.isDown();
    }
    if (rateGbps != null && other.rateGbps != null && !rateGbps.equals(other.rateGbps)) {
      return rateGbps < other.rateGbps;
    }
    if (width != null && other.width != null && !width.equals(other.width)) {
      return width < other.width;
    }
    return rateGbps != null && other.fdr10 && !fdr10;
  }

  /** The width as InfiniBand writes it: {@code 4X}. */
  public @Nullable String widthLabel() {
    return width == null ? null : width + "X";
  }
}
