package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.TuningConfig;
import io.bhealth.exec.Runner;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a turn of tuning after each new sweep, and one at the start for a change that was cut
 * short.
 */
final class TuningLoop {
  private static final Logger LOG = LoggerFactory.getLogger(TuningLoop.class);

  private final TuningConfig config;
  private final Store store;
  private final Tuner tuner;
  private @Nullable List<SweepRow> seen;

  /** It stands until the next sweep, as no turn is taken before then. */
  private @Nullable IOException failure;

  private String lastRefusal = "";

  TuningLoop(Config config, Store store, Runner runner, Clock clock) {
    this.config = config.tuning();
    this.store = store;
    this.tuner = new Tuner(config, store, runner, clock, "poller");
  }

  void turnIfDue() throws IOException {
    if (!config.apply()) {
      return;
    }
    List<SweepRow> newest = store.read(tables -> tables.sweeps().latest(1));
    if (newest.equals(seen)) {
      if (failure != null) {
        throw failure;
      }
      return;
    }
    seen = newest;
    failure = null;
    try {
      turn();
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  private void turn() throws IOException {
    Tuning tuning = tuner.turn(Tuner.Request.FOLLOW_POLICY).orElse(null);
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
