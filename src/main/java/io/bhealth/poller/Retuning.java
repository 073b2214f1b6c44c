package io.bhealth.poller;

import io.bhealth.congestion.tuning.Change;
import io.bhealth.ib.Opensm;
import io.bhealth.ib.Opensm.Failure;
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
  private static final String CUT_SHORT = "it was cut short";

  private final Opensm opensm;
  private final Store store;
  private final Clock clock;

  Retuning(Opensm opensm, Store store, Clock clock) {
    this.opensm = opensm;
    this.store = store;
    this.clock = clock;
  }

  Optional<Failure> carryOut(Change intent) throws IOException {
    return settle(intent, opensm.change(intent.before(), intent.after()));
  }

  /** Ends a change that a crash cut short. */
  Optional<Failure> recover(Change intent, OpensmOptions options) throws IOException {
    if (options.has(intent.after())) {
      return carryOut(intent);
    }
    // The crash may have come between putting the old values back and loading them.
    Optional<Failure> reloading =
        options.has(intent.before())
            ? opensm.change(intent.before(), intent.before())
            : Optional.empty();
    return settle(
        intent,
        reloading
            .map(why -> new Failure(CUT_SHORT + "; " + why.reason(), why.endedOpensm()))
            .or(() -> Optional.of(Failure.of(CUT_SHORT))));
  }

  private Optional<Failure> settle(Change intent, Optional<Failure> failure) {
    Change.State state =
        failure
            .map(why -> why.endedOpensm() ? Change.State.ENDED_OPENSM : Change.State.FAILED)
            .orElse(Change.State.APPLIED);
    String problem = failure.map(Failure::reason).orElse(null);
    store.update(tables -> tables.tuningChanges().settle(intent, clock.instant(), state, problem));
    return failure;
  }
}
