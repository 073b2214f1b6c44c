package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/**
 * A link at one moment. Rate and width are null when unreadable, and when the link has not trained:
 * sysfs shows a meaningless rate for such a port.
 *
 * @param width the number of lanes
 */
public record Link(LinkState state, @Nullable Double rateGbps, @Nullable Integer width) {
  public static final Link UNKNOWN = new Link(LinkState.UNKNOWN, null, null);
  public static final Link MISSING = new Link(LinkState.MISSING, null, null);

  /** Down is worse than slow, and slow worse than fast. Unknown is neither better nor worse. */
  public boolean isWorseThan(Link other) {
    if (!state.isUp() || !other.state.isUp()) {
      return state.isDown() && !other.state.isDown();
    }
    if (rateGbps != null && other.rateGbps != null && !rateGbps.equals(other.rateGbps)) {
      return rateGbps < other.rateGbps;
    }
    return width != null && other.width != null && width < other.width;
  }

  /** The width as InfiniBand writes it: {@code 4X}. */
  public @Nullable String widthLabel() {
    return width == null ? null : width + "X";
  }
}
