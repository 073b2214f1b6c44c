package io.bhealth.hook;

import java.time.Duration;

/** Ends the process at its deadline, whatever its other threads are stuck in. */
final class Watchdog extends Thread {
  private final long startNanos = System.nanoTime();
  private final Runnable expiry;
  private Duration limit;

  Watchdog(Duration limit, Runnable expiry) {
    super("watchdog");
    this.limit = limit;
    this.expiry = expiry;
    setDaemon(true);
  }

  /** Sets the limit, counted from when the watchdog was made. */
  synchronized void limit(Duration newLimit) {
    limit = newLimit;
    notifyAll();
  }

  /** Sets the limit, counted from now. */
  synchronized void allow(Duration more) {
    limit(more.plusNanos(System.nanoTime() - startNanos));
  }

  synchronized Duration left() {
    return limit.minusNanos(System.nanoTime() - startNanos);
  }

  @Override
  public synchronized void run() {
    try {
      for (long left = left().toMillis(); left > 0; left = left().toMillis()) {
        wait(left);
      }
      expiry.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
