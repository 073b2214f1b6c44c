package io.bhealth.poller;

import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.spool.Batch;
import io.bhealth.spool.Delivery;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves records from the spool to the store. A file is removed only once its content is safe. */
final class Ingest {
  private static final Logger LOG = LoggerFactory.getLogger(Ingest.class);
  private static final int BATCH = 500;

  private static final Comparator<Sample> AS_TAKEN =
      Comparator.comparing((Sample sample) -> sample.at().time()).thenComparing(Sample::sequence);

  /**
   * What one batch held.
   *
   * @param urgent the hosts that may now have a failure
   */
  record Result(int records, int setAside, Set<String> urgent, boolean more) {}

  private final Spool spool;
  private final Store store;
  private final SampleFiler filer;
  private final Clock clock;

  Ingest(Spool spool, Store store, SampleFiler filer, Clock clock) {
    this.spool = spool;
    this.store = store;
    this.filer = filer;
    this.clock = clock;
  }

  Result nextBatch() throws IOException {
    Batch batch = spool.read(BATCH);
    if (batch.deliveries().isEmpty() && batch.rejections().isEmpty()) {
      return new Result(0, 0, Set.of(), false);
    }
    batch
        .rejections()
        .forEach(
            file ->
                LOG.warn(
                    "set aside {}: {}",
                    Words.printable(file.fileName()),
                    Words.printable(file.reason())));
    List<Sample> samples =
        batch.deliveries().stream().map(Delivery::sample).sorted(AS_TAKEN).toList();
    Set<String> urgent = new HashSet<>();
    Instant now = clock.instant();
    store.update(
        tables -> {
          batch
              .rejections()
              .forEach(file -> tables.rejections().add(now, file.fileName(), file.reason()));
          for (Sample sample : samples) {
            if (filer.file(tables, sample, now) == SampleFiler.News.URGENT) {
              urgent.add(sample.host());
            }
          }
        });
    int stuck = 0;
    for (Delivery delivery : batch.deliveries()) {
      try {
        spool.remove(delivery);
      } catch (IOException e) {
        if (stuck++ == 0) {
          LOG.warn(
              "cannot remove ingested records from the spool; run `bhealth doctor`: {}",
              Words.printable(e.toString()));
        }
      }
    }
    // Reading the same undeletable files again at once would never end.
    return new Result(
        samples.size(),
        batch.rejections().size(),
        urgent,
        batch.more() && stuck < Math.max(1, samples.size()));
  }
}
