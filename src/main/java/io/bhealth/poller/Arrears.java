package io.bhealth.poller;

import io.bhealth.spool.Spool;
import io.bhealth.spool.SpoolReader;
import io.bhealth.store.HostRow;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says which hosts have records that are not yet stored. After a service's start that may be any
 * host, and its stored fault one that has passed.
 */
final class Arrears {
  /** A hung spool puts off decisions for no longer than this. */
  private static final Duration FOR_THE_SPOOL = Duration.ofSeconds(30);

  /** By then each host has tried again: after its back-off, or with its timer. */
  private static final Duration FOR_THE_HOSTS = Duration.ofSeconds(70);

  private final @Nullable Spool spool;
  private final BooleanSupplier spoolWasRead;
  private final Clock clock;
  private volatile @Nullable Instant start;
  private volatile Duration forTheHosts = Duration.ZERO;

  Arrears(@Nullable Spool spool, BooleanSupplier spoolWasRead, Clock clock) {
    this.spool = spool;
    this.spoolWasRead = spoolWasRead;
    this.clock = clock;
  }

  /** Hosts wait no longer to try again than the listener has been {@code away}. */
  void serviceStarts(Duration away) {
    forTheHosts = Collections.min(List.of(away, FOR_THE_HOSTS));
    start = clock.instant();
  }

  boolean awaitsTheSpool() {
    return spool != null && !spoolWasRead.getAsBoolean() && isWithin(FOR_THE_SPOOL);
  }

  /** True once, when the wait after the start is over. */
  boolean hasJustEnded() {
    boolean ends = start != null && !isWaiting();
    if (ends) {
      start = null;
    }
    return ends;
  }

  SpoolReader.Waiting of(HostRow host, String ownName) {
    Instant since = start;
    if (since != null && host.received().isBefore(since) && isWaiting()) {
      return SpoolReader.Waiting.NEWER;
    }
    return spool == null
        ? SpoolReader.Waiting.NOTHING
        : spool
            .reader()
            .waitingBeside(
                ownName, Restores.onHost(host.newest().stateId()), host.newest().sequence());
  }

  private boolean isWaiting() {
    return awaitsTheSpool() || isWithin(forTheHosts);
  }

  private boolean isWithin(Duration length) {
    Instant since = start;
    return since != null && Duration.between(since, clock.instant()).abs().compareTo(length) < 0;
  }
}
