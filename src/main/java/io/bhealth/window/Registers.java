package io.bhealth.window;

import io.bhealth.model.Counter;
import java.time.Duration;
import java.util.OptionalLong;

/** How each kind of hardware counter behaves at its ends. A site's own counters count as 64-bit. */
public final class Registers {
  private static final long ALL_ONES_32 = 0xffff_ffffL;
  private static final long MOST_WRAPPED = 1L << 30;
  private static final long MOST_A_SECOND = 1_000_000;

  private Registers() {}

  /** Whether the value is one at which the counter stops. Traffic files come in both widths. */
  public static boolean isPinned(String name, long value) {
    Counter counter = Counter.named(name).orElse(null);
    if (counter == null || counter.directory() != Counter.Directory.COUNTERS) {
      return false;
    }
    return value == counter.maximum() || (counter.bits() == 64 && value == ALL_ONES_32);
  }

  static boolean isResettable(String name) {
    Counter counter = Counter.named(name).orElse(null);
    return counter != null && counter.isResettable();
  }

  /** The rise that a fall stands for, if the counter wraps and could have got there in the time. */
  static OptionalLong wrap(String name, long before, long after, Duration elapsed) {
    Counter counter = Counter.named(name).orElse(null);
    if (counter == null
        || counter.directory() != Counter.Directory.HW_COUNTERS
        || counter.bits() != 32
        || Long.compareUnsigned(before, ALL_ONES_32) > 0) {
      return OptionalLong.empty();
    }
    long rise = (after - before) & ALL_ONES_32;
    long plausible = Math.min(MOST_WRAPPED, MOST_A_SECOND * Math.max(1, elapsed.toSeconds()));
    return rise <= plausible ? OptionalLong.of(rise) : OptionalLong.empty();
  }
}
