package io.bhealth.model.fabric;

import io.bhealth.model.Delta;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an adapter port's congestion counters rose from one dump to a later one.
 *
 * @param deltas by the names in {@link NoticeReading#COUNTERS}
 */
public record NoticeStep(String portGuid, Instant from, Instant to, Map<String, Delta> deltas) {
  /** A counter that fell was cleared by someone else, and its value is a lower bound. */
  public static NoticeStep between(NoticeReading earlier, NoticeReading later) {
    Map<String, Delta> deltas = new LinkedHashMap<>();
    for (String name : NoticeReading.COUNTERS) {
      Long base = earlier.cleared() ? Long.valueOf(0) : earlier.values().get(name);
      deltas.put(name, rise(base, later.values().get(name)));
    }
    return new NoticeStep(later.portGuid(), earlier.time(), later.time(), deltas);
  }

  public Delta delta(String counter) {
    return deltas.getOrDefault(counter, Delta.UNKNOWN);
  }

  /** Whether it is sure that nothing rose. */
  public boolean isStill() {
    return deltas.values().stream().allMatch(Delta.of(0, false)::equals);
  }

  public boolean rose() {
    return deltas.values().stream().anyMatch(delta -> delta.amount() > 0);
  }

  /** This step and the same port's next one, as one. */
  public NoticeStep followedBy(NoticeStep next) {
    Map<String, Delta> sums = new LinkedHashMap<>();
    NoticeReading.COUNTERS.forEach(name -> sums.put(name, sum(delta(name), next.delta(name))));
    return new NoticeStep(portGuid, from, next.to, sums);
  }

  private static Delta rise(@Nullable Long base, @Nullable Long value) {
    long overflowed = -1L;
    if (base == null || value == null || (base == overflowed && value == overflowed)) {
      return Delta.UNKNOWN;
    }
    boolean fell = Long.compareUnsigned(value, base) < 0;
    return capped(fell ? value : value - base, fell || value == overflowed);
  }

  private static Delta sum(Delta first, Delta second) {
    long amount = first.amount() + second.amount();
    boolean gap = !first.isKnown() || !second.isKnown();
    return gap && amount == 0
        ? Delta.UNKNOWN
        : capped(amount, gap || first.isLowerBound() || second.isLowerBound());
  }

  private static Delta capped(long unsigned, boolean lowerBound) {
    return unsigned < 0 ? Delta.of(Long.MAX_VALUE, true) : Delta.of(unsigned, lowerBound);
  }
}
