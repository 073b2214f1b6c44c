package io.bhealth.host;

import io.bhealth.exec.Workers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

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
    FutureTask<T> task = new FutureTask<>(work);
    Workers.start(task);
    try {
      return task.get(share(fraction).toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw new IOException("no answer in time from " + subject, e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException io
          ? io
          : new IOException(subject + ": " + e.getCause(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + subject);
    }
  }
}
