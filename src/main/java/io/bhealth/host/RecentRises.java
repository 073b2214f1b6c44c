package io.bhealth.host;

import io.bhealth.model.Counter;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.Rise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The rises that a host remembers, because they can still add up to a limit. Those of a counter
 * that cannot close it are joined ten minutes at a time, so that steady noise keeps the state
 * small.
 */
final class RecentRises {
  private static final Duration JOINED = Duration.ofMinutes(10);
  private static final int MOST = 1000;

  private RecentRises() {}

  static List<Rise> after(List<Rise> recent, List<Rise> rises, Moment now, Limits limits) {
    List<Rise> kept = new ArrayList<>(recent);
    for (Rise rise : rises) {
      Rise joined =
          new Rise(
              rise.port(),
              rise.counter(),
              rise.amount(),
              rise.lowerBound(),
              rise.from(),
              rise.to(),
              rise.load(),
              List.of());
      for (int i = kept.size() - 1; i >= 0; i--) {
        if (canJoin(kept.get(i), rise)) {
          joined = join(kept.remove(i), rise);
          break;
        }
      }
      kept.add(joined);
    }
    kept.removeIf(
        rise ->
            !limits.counters().containsKey(rise.counter())
                || now.since(rise.to())
                        .compareTo(Counter.roleOf(rise.counter()).period().plus(Gate.FRESH_FAILURE))
                    >= 0);
    return kept.subList(Math.max(0, kept.size() - MOST), kept.size());
  }

  /** The most that a counter can have risen in the period that ends with this rise of it. */
  static double inPeriod(List<Rise> recent, Rise last) {
    Duration period = Counter.roleOf(last.counter()).period();
    double sum = 0;
    for (Rise rise : recent) {
      if (isSameCounter(rise, last) && last.to().since(rise.to()).compareTo(period) < 0) {
        sum += (double) rise.amount();
      }
    }
    return sum;
  }

  private static boolean canJoin(Rise earlier, Rise later) {
    return isSameCounter(earlier, later)
        && !Counter.roleOf(later.counter()).canClose()
        && earlier.from().bootId().equals(later.to().bootId())
        && later.to().since(earlier.from()).compareTo(JOINED) <= 0;
  }

  private static Rise join(Rise earlier, Rise later) {
    Double before = earlier.load();
    Double after = later.load();
    double share = (double) millis(later) / (double) (millis(earlier) + millis(later));
    return new Rise(
        later.port(),
        later.counter(),
        earlier.amount() + later.amount(),
        earlier.lowerBound() || later.lowerBound(),
        earlier.from(),
        later.to(),
        before == null || after == null ? null : before + (after - before) * share,
        List.of());
  }

  private static long millis(Rise rise) {
    return Math.max(1, rise.to().since(rise.from()).toMillis());
  }

  private static boolean isSameCounter(Rise one, Rise other) {
    return one.counter().equals(other.counter()) && one.port().compareTo(other.port()) == 0;
  }

  /** Whether a rise can close the host, or brings its counter to a limit. */
  static boolean cannotWait(Rise rise, List<Rise> recent, Limits limits) {
    Limit limit = limits.counters().get(rise.counter());
    Long lowest = limit == null ? null : limit.lowest();
    return Counter.roleOf(rise.counter()).canClose()
        || (lowest != null && inPeriod(recent, rise) >= (double) lowest);
  }
}
