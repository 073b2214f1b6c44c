package io.bhealth.poller;

import io.bhealth.config.LiveConfig;
import io.bhealth.exec.Runner;
import io.bhealth.ib.FabricException;
import io.bhealth.model.FileProblems;
import io.bhealth.store.Store;
import io.bhealth.store.SweepFailures;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Sweeps at the interval, counted from the last stored sweep whoever took it, and when asked. */
final class SweepSchedule {
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

  private final LiveConfig live;
  private final Supplier<Sweeper> sweeper;
  private final Store store;
  private final Clock clock;
  private final VerificationExaminer verifications;
  private final Timer sinceLastTry;
  private final AtomicBoolean asked = new AtomicBoolean();

  SweepSchedule(LiveConfig live, Store store, Runner runner, Clock clock) {
    this.live = live;
    this.sweeper = live.derive(config -> new Sweeper(config, () -> store, runner, clock));
    this.store = store;
    this.clock = clock;
    this.verifications = new VerificationExaminer(store, clock);
    this.sinceLastTry = new Timer(clock);
  }

  /** A sweep will be tried that starts after this call. */
  void ask() {
    asked.set(true);
  }

  boolean isDue() {
    Duration interval = live.get().sweep().interval();
    // Sweeps either side of a verification keep the errors of the repair out of its step.
    if (interval != null && verifications.takeSweepWish()) {
      ask();
    }
    return asked.get()
        || (interval != null
            && sinceLastTry.hasRun(Collections.min(List.of(interval, LONGEST_RETRY)))
            && store.read(tables -> tables.sweeps().latest(1)).stream()
                .allMatch(last -> sinceLastTry.hasPassed(interval, last.time())));
  }

  /** Throws if the sweep failed, or was partial. */
  void sweep() throws IOException {
    boolean wasAsked = asked.getAndSet(false);
    sinceLastTry.restart();
    Optional<Sweeper.Result> result = attempt();
    if (result.isEmpty() && wasAsked) {
      ask();
    }
    List<String> problems = result.map(done -> done.reading().problems()).orElse(List.of());
    if (!problems.isEmpty()) {
      throw new FabricException("the sweep is partial: " + String.join("; ", problems));
    }
  }

  /** A failure is stored, since it leaves no sweep to tell of it. */
  private Optional<Sweeper.Result> attempt() throws IOException {
    try {
      Optional<Sweeper.Result> result = sweeper.get().sweepUnlessBusy(Sweeper.Request.PLAIN);
      result.ifPresent(unused -> store.update(SweepFailures::end));
      return result;
    } catch (IOException | RuntimeException e) {
      String problem =
          e instanceof IOException io ? FileProblems.describe(io) : String.valueOf(e.getMessage());
      store.update(tables -> SweepFailures.add(tables, clock.instant(), problem));
      throw e;
    }
  }
}
