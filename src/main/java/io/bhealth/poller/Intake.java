package io.bhealth.poller;

import io.bhealth.config.LiveConfig;
import io.bhealth.model.Words;
import io.bhealth.spool.RecordSource;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Drains a source of records. */
final class Intake {
  private static final Duration LONGEST_YIELD = Duration.ofSeconds(1);

  private final Supplier<Evaluator> evaluator;
  private final Supplier<SampleFiler> filer;
  private final RecordSource source;
  private final Store store;
  private final Clock clock;
  private long records;
  private long setAside;

  private volatile boolean looked;

  Intake(
      LiveConfig live,
      Supplier<Evaluator> evaluator,
      RecordSource source,
      Store store,
      Clock clock) {
    this.evaluator = evaluator;
    this.filer = live.derive(config -> new SampleFiler(config.links(), config.limits()));
    this.source = source;
    this.store = store;
    this.clock = clock;
  }

  void drain(boolean newestFirst, ClosingRound round) throws IOException {
    Ingest.Result batch;
    do {
      batch = new Ingest(source, store, filer.get(), evaluator.get(), clock).nextBatch(newestFirst);
      looked = true;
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

  boolean hasLooked() {
    return looked;
  }

  String summary() {
    return "ingested "
        + Words.count(records, "record")
        + ", set aside "
        + Words.count(setAside, "file");
  }
}
