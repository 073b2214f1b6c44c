package io.bhealth.poller;

import io.bhealth.store.NotifiedKeys;
import io.bhealth.store.NotifiedKeys.Kind;
import io.bhealth.store.NotifiedKeys.Raised;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Keeps a flood of news to a few notifications. One that is not patient waits for nothing. */
record Pace(NotifiedKeys keys, Instant now, boolean patient) {
  /** A host's neighbours sample within this of it, and the nearest much sooner. */
  static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

  static final Duration LULL = Duration.ofSeconds(10);

  /** It has no more than {@link #FEW} single notifications of a kind, and one that is folded. */
  static final Duration PERIOD = Duration.ofMinutes(5);

  private static final int FEW = 4;

  boolean hasWaited(Duration wait, Instant since) {
    return !patient || Duration.between(since, now).abs().compareTo(wait) >= 0;
  }

  /** Whether more news of the same cause is unlikely, or has been waited for long enough. */
  boolean hasSettled(Instant first, Instant last) {
    return hasWaited(LULL, last) || hasWaited(LONGEST_WAIT, first);
  }

  /** Whether so many more notifications have to be folded into one. */
  boolean isFlood(Kind kind, int more) {
    return more + recent(kind).size() > FEW;
  }

  /** Whether all news of a kind waits, because a flood was told of a short while ago. */
  boolean isResting(Kind kind) {
    return recent(kind).stream().anyMatch(key -> key.subject().folded());
  }

  private List<Raised> recent(Kind kind) {
    return patient ? keys.raisedBetween(kind, now.minus(PERIOD), now) : List.of();
  }
}
