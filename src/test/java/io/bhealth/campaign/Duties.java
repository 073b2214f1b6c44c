package io.bhealth.campaign;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Takes the duties of the poller's service, to run them on the campaign's clock and thread. */
@SuppressWarnings("serial")
public final class Duties extends ScheduledThreadPoolExecutor {
  private static final class Duty {
    final Runnable work;
    final Duration pause;
    Instant due = Instant.MIN;

    Duty(Runnable work, Duration pause) {
      this.work = work;
      this.pause = pause;
    }

    boolean isFrequent() {
      return pause.toSeconds() < 1;
    }
  }

  private final List<Duty> duties = new ArrayList<>();

  public Duties() {
    super(0);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable duty, long first, long pause, TimeUnit unit) {
    duties.add(new Duty(duty, Duration.ofMillis(unit.toMillis(pause))));
    return null;
  }

  /** Ingesting, examining sweeps, deciding and writing the notice. */
  void runFrequent() {
    duties.stream().filter(Duty::isFrequent).forEach(duty -> duty.work.run());
  }

  /** Asking about jobs, and judging them. */
  void runRare() {
    duties.stream().filter(duty -> !duty.isFrequent()).forEach(duty -> duty.work.run());
  }

  /** Each duty whose pause is over. */
  public void runDue(Instant now) {
    for (Duty duty : duties) {
      if (!now.isBefore(duty.due)) {
        duty.work.run();
        duty.due = now.plus(duty.pause);
      }
    }
  }
}
