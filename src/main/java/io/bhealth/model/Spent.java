package io.bhealth.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The evidence against a host that has been answered for.
 *
 * @param rises rises up to this moment no longer count
 * @param time the same by the poller's clock, which sweeps go by
 * @param opening the last time that a person opened the host
 */
public record Spent(@Nullable Moment rises, @Nullable Instant time, @Nullable Opening opening) {
  public static final Spent NOTHING = new Spent(null, null, null);

  /** An opening, by the poller's clock and by the host's. */
  public record Opening(Instant time, Moment onHost) {}

  public Spent upTo(Instant newTime, Moment onHost) {
    return new Spent(onHost, newTime, opening);
  }

  /** The later of each. */
  @Internal
  public Spent joinedWith(Spent other) {
    Spent later = time == null || (other.time != null && other.time.isAfter(time)) ? other : this;
    boolean openedSince =
        opening == null || (other.opening != null && other.opening.time.isAfter(opening.time));
    return new Spent(later.rises, later.time, openedSince ? other.opening : opening);
  }
}
