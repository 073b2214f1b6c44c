package io.bhealth.poller;

import io.bhealth.exec.Background;
import io.bhealth.exec.Pool;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.spool.Batch;
import io.bhealth.spool.Delivery;
import io.bhealth.spool.RecordSource;
import io.bhealth.spool.Rejection;
import io.bhealth.store.PackedSample;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves records from a source to the store, and has their hosts judged with them. A record is
 * removed only once its content is safe.
 */
final class Ingest {
  private static final Logger LOG = LoggerFactory.getLogger(Ingest.class);
  private static final int BATCH = 500;
  private static final Comparator<Sample> AS_TAKEN =
      Comparator.comparing((Sample sample) -> sample.at().time()).thenComparing(Sample::sequence);

  /**
   * What one batch held.
   *
   * @param failing those of its hosts that fail now
   */
  record Result(int records, int setAside, Set<String> failing, boolean more) {}

  private final RecordSource source;
  private final Store store;
  private final SampleFiler filer;
  private final Evaluator evaluator;
  private final Clock clock;

  Ingest(RecordSource source, Store store, SampleFiler filer, Evaluator evaluator, Clock clock) {
    this.source = source;
    this.store = store;
    this.filer = filer;
    this.evaluator = evaluator;
    this.clock = clock;
  }

  /** With {@code newestFirst}, no host's newest record waits behind a backlog. */
  Result nextBatch(boolean newestFirst) throws IOException {
    // Reading sets files aside. Removal is fenced by the write that comes before it.
    store.confirmLead();
    Batch batch = source.read(BATCH, newestFirst);
    List<Rejection> rejections = new ArrayList<>(batch.rejections());
    List<Delivery> stored = new ArrayList<>(batch.deliveries());
    stored.sort(Comparator.comparing(Delivery::sample, AS_TAKEN));
    Set<String> failing = new HashSet<>();
    Instant now = clock.instant();
    if (!stored.isEmpty() && file(stored, now, failing).isPresent()) {
      // One record that cannot be filed must not hold up the cluster's.
      for (Delivery delivery : List.copyOf(stored)) {
        file(List.of(delivery), now, failing)
            .ifPresent(
                problem -> {
                  rejections.add(
                      source.setAside(delivery, "signed, but cannot be stored: " + problem));
                  stored.remove(delivery);
                });
      }
    }
    rejections.forEach(
        file ->
            LOG.warn(
                "set aside {}: {}",
                Words.printable(file.fileName()),
                Words.printable(file.reason())));
    if (!rejections.isEmpty()) {
      store.update(
          tables ->
              rejections.forEach(
                  file -> tables.rejections().add(now, file.fileName(), file.reason())));
    }
    List<IOException> stuck = source.removeAll(stored);
    if (!stuck.isEmpty()) {
      LOG.warn(
          "cannot remove ingested records from the spool; run `bhealth doctor`: {}",
          Words.printable(stuck.get(0).toString()));
    }
    source.hurry(failing);
    // Reading the same undeletable files again at once would never end.
    return new Result(
        stored.size(),
        rejections.size(),
        failing,
        batch.more() && stuck.size() < Math.max(1, stored.size()));
  }

  /** Files all of the records or none, and says why not. A failing store is no record's fault. */
  private Optional<String> file(List<Delivery> deliveries, Instant now, Set<String> failing) {
    List<Sample> samples = deliveries.stream().map(Delivery::sample).toList();
    List<Background<PackedSample>> records =
        samples.stream()
            .map(sample -> Pool.SPARE_CORES.start(() -> new PackedSample(sample)))
            .toList();
    Set<RecordKey> coming = samples.stream().map(RecordKey::of).collect(Collectors.toSet());
    try {
      failing.addAll(
          store.write(
              tables -> {
                Senders senders = new Senders(tables, now);
                senders.readAhead(samples);
                List<SampleFiler.Filed> filed = new ArrayList<>();
                for (Background<PackedSample> packing : records) {
                  senders
                      .file(
                          packing.result(),
                          placed -> filer.file(tables, placed, coming::contains, now))
                      .ifPresent(filed::add);
                }
                return evaluator.judgeFiled(tables, filed);
              }));
      return Optional.empty();
    } catch (StoreException e) {
      source.startOver();
      throw e;
    } catch (RuntimeException e) {
      LOG.debug("where", e);
      return Optional.of(e.toString());
    }
  }
}
