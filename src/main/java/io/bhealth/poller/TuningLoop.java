package io.bhealth.poller;

import io.bhealth.config.LiveConfig;
import io.bhealth.exec.Runner;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a turn of tuning after each new sweep, and one at the start for a change that was cut
 * short.
 */
final class TuningLoop {
  private static final Logger LOG = LoggerFactory.getLogger(TuningLoop.class);

  private final LiveConfig live;
  private final Store store;
  private final Supplier<Tuner> tuner;
  private @Nullable List<SweepRow> seen;
  private String lastRefusal = "";

  TuningLoop(LiveConfig live, Store store, Runner runner, Clock clock) {
    this.live = live;
    this.store = store;
    this.tuner = live.derive(config -> new Tuner(config, store, runner, clock, "poller"));
  }

  boolean isDue() {
    return live.get().tuning().apply()
        && !store.read(tables -> tables.sweeps().latest(1)).equals(seen);
  }

  void turn() throws IOException {
    seen = store.read(tables -> tables.sweeps().latest(1));
    Tuning tuning = tuner.get().turn(Tuner.Request.FOLLOW_POLICY).orElse(null);
    if (tuning == null) {
      seen = null;
      return;
    }
    String reason = Words.printable(tuning.reason());
    String step = tuning.step() == null ? "" : Labels.of(tuning.step());
    switch (tuning.result()) {
      case APPLIED -> LOG.info("congestion control, {}: {}", step, reason);
      case FAILED -> throw new IOException(step + ": " + reason);
      case DECLINED -> {
        if (!reason.equals(lastRefusal)) {
          LOG.warn("not tuning congestion control: {}", reason);
        }
      }
      case UNCHANGED, ADVISED -> LOG.debug("congestion control is unchanged: {}", reason);
    }
    lastRefusal = reason;
  }
}
