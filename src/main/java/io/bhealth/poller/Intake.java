package io.bhealth.poller;

import io.bhealth.config.LiveConfig;
import io.bhealth.model.Words;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Drains the spool, and says whether decisions should wait for it. */
final class Intake {
  /** A flood or a hung spool puts off decisions for no longer than this. */
  private static final Duration LONGEST_CATCH_UP = Duration.ofSeconds(30);

  /** A burst, as when a wide job starts, must still let a host close before LSF retries a job. */
  private static final Duration LONGEST_BURST = Duration.ofSeconds(2);

  private final Supplier<Ingest> ingest;
  private final Consumer<Set<String>> urgent;
  private final Clock clock;
  private long records;
  private long setAside;

  /** While newer records may be waiting, a stored fault may be one that has passed. */
  private volatile @Nullable Instant waitUntil;

  Intake(LiveConfig live, Spool spool, Store store, Consumer<Set<String>> urgent, Clock clock) {
    this.ingest =
        live.derive(config -> new Ingest(spool, store, new SampleFiler(config.links()), clock));
    this.urgent = urgent;
    this.clock = clock;
  }

  void expectBacklog() {
    waitUntil = clock.instant().plus(LONGEST_CATCH_UP);
  }

  void drain() throws IOException {
    Ingest.Result batch;
    do {
      batch = ingest.get().nextBatch();
      if (!batch.more()) {
        waitUntil = null;
      } else if (waitUntil == null) {
        waitUntil = clock.instant().plus(batch.fresh() ? LONGEST_BURST : LONGEST_CATCH_UP);
      }
      urgent.accept(batch.urgent());
      records += batch.records();
      setAside += batch.setAside();
    } while (batch.more());
  }

  boolean isCatchingUp() {
    Instant until = waitUntil;
    Instant now = clock.instant();
    // The second test is for a clock that was stepped back.
    return until != null && now.isBefore(until) && !now.isBefore(until.minus(LONGEST_CATCH_UP));
  }

  String summary() {
    return "ingested "
        + Words.count(records, "record")
        + ", set aside "
        + Words.count(setAside, "file");
  }
}
