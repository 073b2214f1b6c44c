package io.bhealth.host;

import io.bhealth.model.Moment;
import io.bhealth.window.Odometer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How fast a host's links move data while it has no run open. When that falls, a job that had no
 * hooks there may have ended, and its answer waits for a record.
 *
 * @param bytes all ports' totals at the moment {@code at}
 * @param rate bytes a second in the minute before that
 * @param known false if a run was open then, or nothing was read: the next step is then not all
 *     unhooked traffic
 * @param waiting a fall came too soon after the last, and has had no record yet
 * @param fellAt when the last fall was given its record
 */
record Pace(
    Moment at, long bytes, long rate, boolean known, boolean waiting, @Nullable Moment fellAt) {
  /** A little under the timer's minute. The agent's looks are too short to tell a pace. */
  private static final Duration STEP = Duration.ofSeconds(50);

  /** Bytes a second. Less than this is no job's. */
  private static final long LEAST = 1_000_000;

  static Pace startingAt(Moment now) {
    return new Pace(now, 0, 0, false, false, null);
  }

  /** Falls get their records over half a heartbeat apart, so a host's records at most double. */
  Pace next(Odometer odometer, boolean runsOpen, Duration heartbeat) {
    Moment now = odometer.at();
    Duration step = now.since(at);
    if (!runsOpen && step.compareTo(STEP) < 0) {
      return this;
    }
    long total = odometer.bytesMoved();
    long newRate = (runsOpen || !known) ? 0 : (total - bytes) / step.toSeconds();
    boolean fell = !runsOpen && (waiting || (rate >= LEAST && newRate < rate / 2));
    boolean tooSoon =
        fellAt != null && now.since(fellAt).compareTo(heartbeat.dividedBy(20).multipliedBy(11)) < 0;
    return new Pace(
        now, total, newRate, !runsOpen, fell && tooSoon, fell && !tooSoon ? now : fellAt);
  }

  boolean hasJustFallen(Moment now) {
    return fellAt != null && now.since(fellAt).isZero();
  }
}
