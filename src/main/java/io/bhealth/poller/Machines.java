package io.bhealth.poller;

import io.bhealth.model.LinkState;
import io.bhealth.model.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells from two samples whether one machine took both. It can also be that neither is known. */
final class Machines {
  /** Two clocks that are kept in time differ by less. */
  private static final Duration CLOCK_ERROR = Duration.ofMinutes(1);

  private Machines() {}

  /** They share an adapter or a boot. */
  static boolean areOne(Sample one, Sample other) {
    return (one.at().bootId().equals(other.at().bootId())
            && (Restores.isOfOneState(one, other) || !haveOtherAdapters(one, other)))
        || !Collections.disjoint(guids(one), guids(other));
  }

  /**
   * They were up at the same time. A replacement boots after the machine that it replaces has gone.
   */
  static boolean areTwo(Sample one, Sample other) {
    Instant bothUp = Collections.max(List.of(booted(one), booted(other))).plus(CLOCK_ERROR);
    return !areOne(one, other)
        && (haveOtherAdapters(one, other) || !Restores.isOfOneState(one, other))
        && one.at().time().isAfter(bothUp)
        && other.at().time().isAfter(bothUp);
  }

  static boolean haveOtherAdapters(Sample one, Sample other) {
    return !guids(one).isEmpty()
        && !guids(other).isEmpty()
        && Collections.disjoint(guids(one), guids(other));
  }

  static Set<String> guids(Sample sample) {
    return sample.statuses().stream()
        .filter(port -> port.link().state() != LinkState.MISSING)
        .flatMap(port -> Stream.ofNullable(port.guid()))
        .collect(Collectors.toSet());
  }

  private static Instant booted(Sample sample) {
    return sample.at().time().minus(sample.at().uptime());
  }
}
