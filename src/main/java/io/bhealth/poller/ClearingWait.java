package io.bhealth.poller;

import io.bhealth.config.LiveConfig;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweepConfig;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a sweep from being examined while its sweeper, which may be another process, is clearing
 * counters and has yet to store what it read then.
 */
final class ClearingWait {
  private static final int TIMEOUTS_FOR_A_SUBNET = 3;

  private final LiveConfig live;
  private final Store store;
  private final Timer timer;
  private @Nullable SweepRow awaited;

  ClearingWait(LiveConfig live, Store store, Clock clock) {
    this.live = live;
    this.store = store;
    this.timer = new Timer(clock);
  }

  /** A sweeper stores the length last. One that died shows by a later sweep, or by the time. */
  boolean isOver(SweepRow row) {
    SweepConfig config = live.get().sweep();
    long timeouts = TIMEOUTS_FOR_A_SUBNET * Math.max(1L, config.subnets().size());
    boolean over =
        timer.hasPassed(config.timeout().multipliedBy(timeouts), row.time())
            || store.read(
                tables ->
                    tables.sweeps().lengthOf(row).isPresent()
                        || !tables.sweeps().latest(1).contains(row)
                        || !(row.equals(awaited) || isBeingCleared(tables.sweeps().load(row))));
    awaited = over ? null : row;
    return over;
  }

  private static boolean isBeingCleared(Sweep sweep) {
    return sweep.ports().values().stream().anyMatch(port -> port.clearing().isPending());
  }
}
