package io.bhealth.poller;

import io.bhealth.model.RetentionPolicy;
import io.bhealth.store.Expiry;
import io.bhealth.store.Horizons;
import io.bhealth.store.KeptHistory;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Keeps the store from growing. It works in many short transactions, and threads take turns at the
 * store, so closing waits for one of them at most. It can be cut short anywhere.
 */
public final class Retention {
  /** A pass visits every host, however little has expired. */
  private static final Duration INTERVAL = Duration.ofHours(1);

  private final Supplier<RetentionPolicy> policy;
  private final Store store;
  private final Clock clock;
  private final Timer sinceLastPass;

  public Retention(RetentionPolicy policy, Store store, Clock clock) {
    this(() -> policy, store, clock);
  }

  Retention(Supplier<RetentionPolicy> policy, Store store, Clock clock) {
    this.policy = policy;
    this.store = store;
    this.clock = clock;
    this.sinceLastPass = new Timer(clock);
  }

  boolean isDue() {
    return sinceLastPass.hasRun(INTERVAL);
  }

  public void trim() {
    Horizons horizons =
        store.write(tables -> tables.expiry().horizons(clock.instant(), policy.get()));
    store.update(tables -> new KeptHistory(tables).beforeExpiry(horizons));
    repeat(expiry -> expiry.rounds(horizons));
    repeat(expiry -> expiry.jobs(horizons));
    Queue<String> hosts =
        new ArrayDeque<>(store.read(tables -> tables.expiry().hostsWithOldSamples(horizons)));
    repeat(expiry -> expiry.samples(horizons, hosts));
    repeat(expiry -> expiry.sweeps(horizons));
    repeat(expiry -> expiry.traces(horizons));
    repeat(expiry -> expiry.history(horizons));
    sinceLastPass.restart();
  }

  private void repeat(Predicate<Expiry> step) {
    boolean more;
    do {
      more = store.write(tables -> step.test(tables.expiry()));
    } while (more);
  }
}
