package io.bhealth.judge;

import io.bhealth.model.Counter;
import io.bhealth.model.Moment;
import io.bhealth.model.Rise;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * The period in which one counter rose most.
 *
 * @param amount the rise within the period; a longer step counts by its share, unless counts are
 *     plain
 * @param rises the steps that contribute, oldest first
 */
record Peak(long amount, List<Rise> rises) {
  static final Peak NONE = new Peak(0, List.of());

  /**
   * Finds the worst period among those that end with a rise. A step that ends in it counts whole.
   *
   * @param rises of one counter on one port, oldest first
   * @param mayEnd which rises may end a period
   */
  static Peak plain(List<Rise> rises, Moment clock, Predicate<Rise> mayEnd) {
    return of(rises, clock, true, mayEnd);
  }

  /** The same, where a longer step counts by its share. Flaps are always plain counts. */
  static Peak prorated(List<Rise> rises, Moment clock, Predicate<Rise> mayEnd) {
    return of(rises, clock, Counter.roleOf(rises.get(0).counter()) == Counter.Role.FLAP, mayEnd);
  }

  private static Peak of(List<Rise> rises, Moment clock, boolean plain, Predicate<Rise> mayEnd) {
    Duration period = Counter.roleOf(rises.get(0).counter()).period();
    long[] from =
        rises.stream().mapToLong(rise -> rise.from().onClockOf(clock).toEpochMilli()).toArray();
    long[] to =
        rises.stream().mapToLong(rise -> rise.to().onClockOf(clock).toEpochMilli()).toArray();
    Peak worst = NONE;
    int first = 0;
    for (int last = 0; last < rises.size(); last++) {
      long start = to[last] - period.toMillis();
      while (to[first] <= start) {
        first++;
      }
      if (!mayEnd.test(rises.get(last))) {
        continue;
      }
      double sum = 0;
      for (int i = first; i <= last; i++) {
        double amount = (double) rises.get(i).amount();
        sum += plain || from[i] >= start ? amount : amount * (to[i] - start) / (to[i] - from[i]);
      }
      if ((long) sum >= worst.amount) {
        worst = new Peak((long) sum, rises.subList(first, last + 1));
      }
    }
    return worst;
  }
}
