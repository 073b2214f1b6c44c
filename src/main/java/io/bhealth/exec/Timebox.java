package io.bhealth.exec;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs work that a dead file server or device may block for ever, on a thread that can be left
 * behind. Such a fault keeps every thread that touches it, so an instance sends no more work after
 * a few are stuck.
 *
 * <p>Internal: it may change in any release.
 */
public final class Timebox {
  /** The work did not end in time. */
  public static final class NoAnswerException extends IOException {
    private static final long serialVersionUID = 1;

    NoAnswerException(String message) {
      super(message);
    }
  }

  private final String subject;
  private final int mostStuck;
  private final Set<Future<?>> abandoned = ConcurrentHashMap.newKeySet();

  /** The subject is what the work waits for, as messages name it. */
  public Timebox(String subject, int mostStuck) {
    this.subject = subject;
    this.mostStuck = mostStuck;
  }

  /** For work that is not tried again and again. */
  public static <T> T call(String subject, Duration time, Callable<T> work) throws IOException {
    return new Timebox(subject, 1).call(time, work);
  }

  /** Throws the work's own {@link IOException}, and wraps any other failure in one. */
  public <T> T call(Duration time, Callable<T> work) throws IOException {
    abandoned.removeIf(Future::isDone);
    if (abandoned.size() >= mostStuck) {
      throw new NoAnswerException("still no answer from " + subject);
    }
    FutureTask<T> task = new FutureTask<>(work);
    Workers.start(task);
    try {
      return task.get(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      abandoned.add(task);
      throw new NoAnswerException("no answer in time from " + subject);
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
