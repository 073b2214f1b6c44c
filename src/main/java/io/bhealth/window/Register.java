package io.bhealth.window;

import io.bhealth.model.Count;
import org.jspecify.annotations.Nullable;

/**
 * What the odometer knows about one counter.
 *
 * @param raw the last value read, unsigned; null before the first
 * @param suspect whether it may have been reset since then
 * @param lastRead set only if the latest sample did not read it
 */
public record Register(Count count, @Nullable Long raw, boolean suspect, @Nullable Mark lastRead) {
  static final Register NEW =
      new Register(new Count(0, 0, Count.Status.UNREADABLE), null, false, null);

  /** Takes in a value. A rise too large for the total is nonsense, and only raises a doubt. */
  Register read(long value, long rise, boolean doubtful, boolean pinned) {
    boolean fits = rise >= 0 && count.total() + rise >= 0;
    Count next =
        new Count(
            count.total() + (fits ? rise : 0),
            count.doubts() + (doubtful || !fits ? 1 : 0),
            pinned ? Count.Status.PINNED : Count.Status.LIVE);
    return new Register(next, value, false, null);
  }

  Register unread(Mark previousSample, boolean mayBeReset) {
    return new Register(
        new Count(count.total(), count.doubts(), Count.Status.UNREADABLE),
        raw,
        suspect || mayBeReset,
        lastRead != null || raw == null ? lastRead : previousSample);
  }

  /** Nothing tried to read it, so it is no worse known than before. */
  Register notDue(Mark previousSample) {
    return new Register(count, raw, suspect, lastRead != null ? lastRead : previousSample);
  }

  Register suspected() {
    return new Register(count, raw, true, lastRead);
  }

  boolean fellTo(long value) {
    return raw != null && Long.compareUnsigned(value, raw) < 0;
  }
}
