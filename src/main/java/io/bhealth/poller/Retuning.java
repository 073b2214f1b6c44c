package io.bhealth.poller;

import io.bhealth.congestion.tuning.Change;
import io.bhealth.ib.Opensm;
import io.bhealth.ib.OpensmOptions;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;

/**
 * Carries out a recorded intent: the file, then the reload, then the record. Wherever that is cut
 * short, the file tells how far it got.
 */
final class Retuning {
  private final Opensm opensm;
  private final Store store;
  private final Clock clock;

  Retuning(Opensm opensm, Store store, Clock clock) {
    this.opensm = opensm;
    this.store = store;
    this.clock = clock;
  }

  /** Returns the problem, if it failed. */
  Optional<String> carryOut(Change intent) throws IOException {
    return settle(intent, opensm.change(intent.before(), intent.after()));
  }

  /** Ends a change that a crash cut short. */
  Optional<String> recover(Change intent, OpensmOptions options) throws IOException {
    if (options.has(intent.after())) {
      return carryOut(intent);
    }
    // The crash may have come between putting the old values back and loading them.
    Optional<String> reloading =
        options.has(intent.before())
            ? opensm.change(intent.before(), intent.before())
            : Optional.empty();
    return settle(
        intent, Optional.of("it was cut short" + reloading.map(why -> "; " + why).orElse("")));
  }

  private Optional<String> settle(Change intent, Optional<String> problem) {
    store.update(
        tables -> tables.tuningChanges().settle(intent, clock.instant(), problem.orElse(null)));
    return problem;
  }
}
