package io.bhealth.agent;

import io.bhealth.exec.Workers;
import io.bhealth.host.Courier;
import io.bhealth.host.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Delivers on a thread of its own, so that no hook and no link waits for a poller's answer. */
final class Sender {
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  /** Or else all hosts that met an error in an outage would jump the queue after it. */
  private static final Duration URGENT_FOR = Duration.ofSeconds(10);

  private final Courier courier;
  private final Consumer<String> log;
  private boolean wanted;
  private Deadline urgency = Deadline.after(Duration.ZERO);
  private boolean pulse;
  private boolean running;
  private boolean closed;

  /** For the thread that sends. */
  private volatile boolean failing;

  Sender(Courier courier, Consumer<String> log) {
    this.courier = courier;
    this.log = log;
  }

  /** There may be records in the outbox. */
  synchronized void wake(boolean isUrgent) {
    wanted = true;
    if (isUrgent) {
      urgency = Deadline.after(URGENT_FOR);
    }
    notifyAll();
    if (!running) {
      running = true;
      Workers.start(this::run);
    }
  }

  /** The pulse follows the records that wait. */
  synchronized void pulse() {
    pulse = true;
    wake(false);
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void run() {
    try {
      for (Round round = next(); round != null; round = next()) {
        if (!send(round)) {
          retry(round);
        }
      }
    } catch (InterruptedException | RuntimeException e) {
      log.accept("delivering failed: " + e);
      synchronized (this) {
        running = false;
      }
    }
  }

  private record Round(boolean urgent, boolean pulse) {}

  private synchronized @Nullable Round next() {
    running = wanted && !closed;
    Round round = running ? new Round(!urgency.left().isZero(), pulse) : null;
    wanted = false;
    pulse = false;
    return round;
  }

  /** A lasting fault is logged when it begins and when it ends. */
  private boolean send(Round round) {
    List<String> warnings = new CopyOnWriteArrayList<>();
    boolean done =
        courier.deliver(round.urgent, Deadline.after(PATIENCE), warnings::add)
            && (!round.pulse || courier.pulse(Deadline.after(PATIENCE), warnings::add));
    if (!failing) {
      warnings.forEach(log);
    } else if (done) {
      log.accept("delivering works again");
    }
    failing = !done && (failing || !warnings.isEmpty());
    return done;
  }

  /** What is urgent is tried again within a second, and the rest when the back-off ends. */
  @SuppressWarnings("WaitNotInLoop") // Trying early does no harm.
  private synchronized void retry(Round round) throws InterruptedException {
    if (failing && !wanted) {
      Duration rest = courier.restsFor();
      wait(
          round.urgent
              ? ThreadLocalRandom.current().nextLong(500, 1000)
              : (rest.isZero() ? PATIENCE : rest).toMillis() + 1);
    }
    wanted = true;
    pulse |= round.pulse;
  }
}
