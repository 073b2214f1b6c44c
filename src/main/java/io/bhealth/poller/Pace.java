package io.bhealth.poller;

import io.bhealth.model.Urgency;
import io.bhealth.store.NotifiedKeys;
import io.bhealth.store.NotifiedKeys.Kind;
import io.bhealth.store.NotifiedKeys.Raised;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a flood of news to a few notifications. One that is not patient waits for nothing. */
final class Pace {
  /** A host's neighbours sample within this of it, and the nearest much sooner. */
  static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

  static final Duration LULL = Duration.ofSeconds(10);

  /** It has no more than {@link #FEW} single notifications of a kind, and one that is folded. */
  static final Duration PERIOD = Duration.ofMinutes(5);

  private static final int FEW = 4;

  private final NotifiedKeys keys;
  private final Instant now;
  private final boolean patient;
  private Instant next;

  /** For one pass over the news. The next is at {@code latest}, unless a wait ends sooner. */
  Pace(NotifiedKeys keys, Instant now, boolean patient, Instant latest) {
    this.keys = keys;
    this.now = now;
    this.patient = patient;
    this.next = latest;
  }

  /** When the first of the waits that were asked about is over, to the second. */
  Instant next() {
    return next;
  }

  boolean hasCome(Predicate<Instant> isTime) {
    if (!patient || isTime.test(now)) {
      return true;
    }
    next =
        Stream.iterate(now, next::isAfter, time -> time.plusSeconds(1))
            .filter(isTime)
            .findFirst()
            .orElse(next);
    return false;
  }

  boolean hasWaited(Duration wait, Instant since) {
    return hasCome(time -> Duration.between(since, time).abs().compareTo(wait) >= 0);
  }

  /** Whether more news of the same cause is unlikely, or has been waited for long enough. */
  boolean hasSettled(Instant first, Instant last) {
    return hasWaited(LULL, last) || hasWaited(LONGEST_WAIT, first);
  }

  /** Whether so many more notifications have to be folded into one. */
  boolean isFlood(Kind kind, int more) {
    return more + recent(kind).size() > FEW;
  }

  /** The severities whose news waits, because a flood as severe was told of a short while ago. */
  Set<Urgency> resting(Kind kind) {
    return recent(kind).stream()
        .filter(key -> key.subject().folded())
        .flatMap(key -> EnumSet.range(key.severity(), Urgency.INFO).stream())
        .collect(Collectors.toSet());
  }

  private List<Raised> recent(Kind kind) {
    return patient ? keys.raisedBetween(kind, now.minus(PERIOD), now) : List.of();
  }
}
