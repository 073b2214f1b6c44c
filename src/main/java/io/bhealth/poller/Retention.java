package io.bhealth.poller;

import io.bhealth.model.RetentionPolicy;
import io.bhealth.store.Expiry;
import io.bhealth.store.Horizons;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Predicate;

/**
 * Keeps the store from growing. It works in many short transactions, and threads take turns at the
 * store, so closing waits for one of them at most. It can be cut short anywhere.
 */
public final class Retention {
  static final Duration INTERVAL = Duration.ofMinutes(10);

  private final RetentionPolicy policy;
  private final Store store;
  private final Clock clock;

  public Retention(RetentionPolicy policy, Store store, Clock clock) {
    this.policy = policy;
    this.store = store;
    this.clock = clock;
  }

  public void trim() {
    Horizons horizons = store.write(tables -> tables.expiry().horizons(clock.instant(), policy));
    repeat(expiry -> expiry.rounds(horizons));
    repeat(expiry -> expiry.jobs(horizons));
    Queue<String> hosts = new ArrayDeque<>(store.read(tables -> tables.hosts().names()));
    repeat(expiry -> expiry.samples(horizons, hosts));
    repeat(expiry -> expiry.sweeps(horizons));
    repeat(expiry -> expiry.history(horizons));
  }

  private void repeat(Predicate<Expiry> step) {
    boolean more;
    do {
      more = store.write(tables -> step.test(tables.expiry()));
    } while (more);
  }
}
