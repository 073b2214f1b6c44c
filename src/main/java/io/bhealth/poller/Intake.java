package io.bhealth.poller;

import io.bhealth.config.LiveConfig;
import io.bhealth.model.Words;
import io.bhealth.spool.Spool;
import io.bhealth.spool.SpoolReader;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Drains the spool, and says which decisions should wait for it. */
final class Intake {
  /** A hung spool puts off decisions for no longer than this. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private static final Duration LONGEST_YIELD = Duration.ofSeconds(1);

  private final Supplier<Evaluator> evaluator;
  private final Supplier<SampleFiler> filer;
  private final Spool spool;
  private final Store store;
  private final Clock clock;
  private long records;
  private long setAside;

  /** Set from a service's start until the spool has been looked at. */
  private volatile @Nullable Instant unseenSince;

  Intake(LiveConfig live, Supplier<Evaluator> evaluator, Spool spool, Store store, Clock clock) {
    this.evaluator = evaluator;
    this.filer = live.derive(config -> new SampleFiler(config.links(), config.limits()));
    this.spool = spool;
    this.store = store;
    this.clock = clock;
  }

  void expectBacklog() {
    unseenSince = clock.instant();
  }

  void drain(boolean newestFirst, ClosingRound round) throws IOException {
    Ingest.Result batch;
    do {
      batch = new Ingest(spool, store, filer.get(), evaluator.get(), clock).nextBatch(newestFirst);
      unseenSince = null;
      round.lookAt(batch.failing());
      records += batch.records();
      setAside += batch.setAside();
      if (newestFirst && batch.more()) {
        giveWayTo(round);
      }
    } while (batch.more());
  }

  /** A round visits the store many times, and would wait for a batch at each. */
  private static void giveWayTo(ClosingRound round) {
    long end = System.nanoTime() + LONGEST_YIELD.toNanos();
    while (round.isBusy() && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  /** Until then, any stored fault may be one that has passed. */
  boolean hasLooked() {
    Instant since = unseenSince;
    return since == null
        || Duration.between(since, clock.instant()).abs().compareTo(LONGEST_WAIT) >= 0;
  }

  SpoolReader.Waiting waitingOf(HostRow host, String ownName) {
    return spool
        .reader()
        .waitingBeside(ownName, Restores.onHost(host.newest().stateId()), host.newest().sequence());
  }

  String summary() {
    return "ingested "
        + Words.count(records, "record")
        + ", set aside "
        + Words.count(setAside, "file");
  }
}
