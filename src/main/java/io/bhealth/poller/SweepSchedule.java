package io.bhealth.poller;

import io.bhealth.ib.FabricException;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Sweeps at the interval, counted from the last stored sweep whoever took it, and when asked. */
final class SweepSchedule {
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

  private final @Nullable Duration interval;
  private final Sweeper sweeper;
  private final Store store;
  private final Clock clock;
  private final Chore sweeping = new Chore("sweeping the fabric", this::sweep);
  private final AtomicBoolean asked = new AtomicBoolean();
  private Instant lastTry = Instant.EPOCH;

  SweepSchedule(@Nullable Duration interval, Sweeper sweeper, Store store, Clock clock) {
    this.interval = interval;
    this.sweeper = sweeper;
    this.store = store;
    this.clock = clock;
  }

  /** A sweep will be tried that starts after this call. */
  void ask() {
    asked.set(true);
  }

  /** False if a sweep failed, or was partial. */
  boolean sweepIfDue() {
    return !(asked.get() || isDue()) || sweeping.attempt();
  }

  private boolean isDue() {
    return interval != null
        && hasPassed(Collections.min(List.of(interval, LONGEST_RETRY)), lastTry)
        && hasPassed(
            interval,
            store.read(tables -> tables.sweeps().latest(1)).stream()
                .map(SweepRow::time)
                .findFirst()
                .orElse(Instant.EPOCH));
  }

  /** The clock may have been stepped back. */
  private boolean hasPassed(Duration length, Instant since) {
    return Duration.between(since, clock.instant()).abs().compareTo(length) >= 0;
  }

  private void sweep() throws IOException {
    boolean wasAsked = asked.getAndSet(false);
    lastTry = clock.instant();
    Optional<Sweeper.Result> result = sweeper.sweepUnlessBusy(Sweeper.Request.PLAIN);
    if (result.isEmpty() && wasAsked) {
      ask();
    }
    List<String> problems = result.map(done -> done.reading().problems()).orElse(List.of());
    if (!problems.isEmpty()) {
      throw new FabricException("the sweep is partial: " + String.join("; ", problems));
    }
  }
}
