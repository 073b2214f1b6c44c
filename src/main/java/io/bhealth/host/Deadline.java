package io.bhealth.host;

import io.bhealth.exec.Timebox;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;

/**
 * The real time left for a sample. Each step takes a share, so that one stall leaves time for the
 * rest.
 */
public final class Deadline {
  private final long endNanos;

  private Deadline(long endNanos) {
    this.endNanos = endNanos;
  }

  public static Deadline after(Duration time) {
    return new Deadline(System.nanoTime() + time.toNanos());
  }

  public Duration left() {
    return Duration.ofNanos(Math.max(0, endNanos - System.nanoTime()));
  }

  Duration share(double fraction) {
    return Duration.ofNanos((long) (left().toNanos() * fraction));
  }

  /** Does work that a dead file server may block for ever, on a thread that can be abandoned. */
  <T> T await(double fraction, String subject, Callable<T> work) throws IOException {
    return Timebox.call(subject, share(fraction), work);
  }
}
