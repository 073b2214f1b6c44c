package io.bhealth.store;

import io.bhealth.closing.Standing;
import io.bhealth.model.Moment;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A host that has sent a record, or at whose cable a sweep saw something.
 *
 * @param time when its newest sample was taken, by its own clock
 * @param booted when it booted by the poller's clock, going by its promptest record
 * @param bootKnownBy by when, on the poller's clock, that boot was surely over
 * @param links its links in a few words: {@code 8 x 400 Gb/s}
 * @param attention whether it has evidence that its stored findings do not cover
 * @param lsfStatus null until {@code bhosts} has listed it, and if it no longer does
 */
public record HostRow(
    String name,
    RecordKey newest,
    Instant time,
    Instant received,
    Instant booted,
    Instant bootKnownBy,
    String links,
    Duration linksGoodFor,
    boolean attention,
    Standing standing,
    @Nullable String lsfStatus) {

  /** Where the host's own time stood at one of the poller's, and not before its newest sample. */
  public Moment momentAt(Instant pollerTime, Moment newestSample) {
    Duration elapsed = Duration.between(booted.plus(newestSample.uptime()), pollerTime);
    return elapsed.isNegative() ? newestSample : newestSample.plus(elapsed);
  }

  /** False for a host that only sweeps have seen. */
  public boolean isHeard() {
    return time.isAfter(Instant.EPOCH);
  }
}
