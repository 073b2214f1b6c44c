package io.bhealth.web;

import io.bhealth.exec.Workers;
import io.bhealth.host.Deadline;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Serves the requests with ordinary records, one at a time. In a burst it stops while an urgent one
 * may be unread, and both it and the door stop while that one's host is closed: the processors go
 * to those. It stands for at most half of the time, so nothing can starve it.
 */
final class SlowLane implements AutoCloseable {
  static final int BURST = 128;
  static final int ROOM = 4096;

  private static final Duration LONGEST_SEARCH = Duration.ofMillis(2500);
  private static final Duration TO_CLOSE_A_HOST = Duration.ofMillis(1500);
  private static final long GLANCE_MILLIS = 10;

  private final BlockingQueue<Runnable> waiting = new LinkedBlockingQueue<>(ROOM);
  private final BooleanSupplier anyUnread;
  private final Consumer<Boolean> accepting;
  private final Thread thread;
  private volatile Deadline closing = Deadline.after(Duration.ZERO);

  /** {@code accepting} opens and shuts the door to new connections. */
  SlowLane(BooleanSupplier anyUnread, Consumer<Boolean> accepting) {
    this.anyUnread = anyUnread;
    this.accepting = accepting;
    this.thread = Workers.startThread("delivery-records", this::serve);
  }

  /** Returns whether there was room. */
  boolean offer(Runnable request) {
    return waiting.offer(request);
  }

  void noteAnUrgentOne() {
    closing = Deadline.after(TO_CLOSE_A_HOST);
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void serve() {
    try {
      Deadline moving = Deadline.after(Duration.ZERO);
      while (true) {
        Runnable request = waiting.take();
        if (waiting.size() >= BURST && moving.left().isZero()) {
          moving = Deadline.after(giveWay());
        }
        request.run();
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns for how long it did. */
  private Duration giveWay() throws InterruptedException {
    long start = System.nanoTime();
    Deadline end = Deadline.after(LONGEST_SEARCH);
    while (anyUnread.getAsBoolean() && closing.left().isZero() && !end.left().isZero()) {
      Thread.sleep(GLANCE_MILLIS);
    }
    // Later urgent ones do not prolong it, since the next may be waiting at the door.
    long shutMillis = closing.left().toMillis();
    if (shutMillis > 0) {
      accepting.accept(false);
      Thread.sleep(shutMillis);
      accepting.accept(true);
    }
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
