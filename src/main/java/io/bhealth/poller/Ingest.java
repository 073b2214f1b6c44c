package io.bhealth.poller;

import io.bhealth.exec.Background;
import io.bhealth.exec.Pool;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.spool.Batch;
import io.bhealth.spool.Delivery;
import io.bhealth.spool.Rejection;
import io.bhealth.spool.Spool;
import io.bhealth.store.PackedSample;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves records from the spool to the store. A file is removed only once its content is safe. */
final class Ingest {
  private static final Logger LOG = LoggerFactory.getLogger(Ingest.class);
  private static final int BATCH = 500;
  private static final Duration FRESH = Duration.ofMinutes(1);

  private static final Pool PACKERS =
      new Pool("packing", Math.max(1, Runtime.getRuntime().availableProcessors() - 1));
  private static final Comparator<Sample> AS_TAKEN =
      Comparator.comparing((Sample sample) -> sample.at().time()).thenComparing(Sample::sequence);

  /**
   * What one batch held.
   *
   * @param fresh whether its records were made just now, unlike a backlog from an outage
   * @param urgent the hosts that may now have a failure
   */
  record Result(int records, int setAside, Set<String> urgent, boolean more, boolean fresh) {}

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
    // Reading sets files aside. Removal is fenced by the write that comes before it.
    store.confirmLead();
    Batch batch = spool.read(BATCH);
    if (batch.deliveries().isEmpty() && batch.rejections().isEmpty()) {
      return new Result(0, 0, Set.of(), false, true);
    }
    List<Rejection> rejections = new ArrayList<>(batch.rejections());
    List<Delivery> stored = new ArrayList<>(batch.deliveries());
    stored.sort(Comparator.comparing(Delivery::sample, AS_TAKEN));
    Set<String> urgent = new HashSet<>();
    Instant now = clock.instant();
    if (file(stored, now, urgent).isPresent()) {
      // One record that cannot be filed must not hold up the cluster's.
      for (Delivery delivery : List.copyOf(stored)) {
        file(List.of(delivery), now, urgent)
            .ifPresent(
                problem -> {
                  rejections.add(
                      spool.setAside(delivery, "signed, but cannot be stored: " + problem));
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
    store.update(
        tables ->
            rejections.forEach(
                file -> tables.rejections().add(now, file.fileName(), file.reason())));
    List<IOException> stuck = spool.removeAll(stored);
    if (!stuck.isEmpty()) {
      LOG.warn(
          "cannot remove ingested records from the spool; run `bhealth doctor`: {}",
          Words.printable(stuck.get(0).toString()));
    }
    // Reading the same undeletable files again at once would never end.
    return new Result(
        stored.size(),
        rejections.size(),
        urgent,
        batch.more() && stuck.size() < Math.max(1, stored.size()),
        stored.stream()
            .allMatch(delivery -> delivery.sample().at().time().isAfter(now.minus(FRESH))));
  }

  /** Files all of the records or none, and says why not. A failing store is no record's fault. */
  private Optional<String> file(List<Delivery> deliveries, Instant now, Set<String> urgent) {
    Set<String> hosts = new HashSet<>();
    List<Background<PackedSample>> records =
        deliveries.stream()
            .map(delivery -> PACKERS.start(() -> new PackedSample(delivery.sample())))
            .toList();
    try {
      store.update(
          tables -> {
            for (Background<PackedSample> packing : records) {
              PackedSample record = packing.result();
              if (filer.file(tables, record, now) == SampleFiler.News.URGENT) {
                hosts.add(record.sample().host());
              }
            }
          });
    } catch (StoreException e) {
      throw e;
    } catch (RuntimeException e) {
      LOG.debug("where", e);
      return Optional.of(e.toString());
    }
    urgent.addAll(hosts);
    return Optional.empty();
  }
}
