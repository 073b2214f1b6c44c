package io.bhealth.campaign;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Takes the duties of the poller's service, to run them on the campaign's clock and thread. */
@SuppressWarnings("serial")
final class Duties extends ScheduledThreadPoolExecutor {
  private final List<Runnable> frequent = new ArrayList<>();
  private final List<Runnable> rare = new ArrayList<>();

  Duties() {
    super(0);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable duty, long first, long pause, TimeUnit unit) {
    (unit.toMillis(pause) < 1000 ? frequent : rare).add(duty);
    return null;
  }

  /** Ingesting, examining sweeps, deciding and writing the notice. */
  void runFrequent() {
    frequent.forEach(Runnable::run);
  }

  /** Asking about jobs, and judging them. */
  void runRare() {
    rare.forEach(Runnable::run);
  }
}
