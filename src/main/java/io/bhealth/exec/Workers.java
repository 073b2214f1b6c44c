package io.bhealth.exec;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/**
 * Threads for work that may hang in the kernel, and so never keep the process alive. They are used
 * again, since starting them would be much of the cost of a resident agent's sample.
 */
public final class Workers {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(daemons("bhealth-worker"));

  private Workers() {}

  /** Starts the work at once. */
  public static void start(Runnable work) {
    THREADS.execute(work);
  }

  /** Waits for work however long it takes, and throws its own failure. Internal: it may change. */
  public static <T> T await(Future<T> work) throws IOException {
    try {
      return work.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException io ? io : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for a worker");
    }
  }

  /**
   * Starts a thread of its own, for work that is long or must be joined. Internal: it may change.
   */
  public static Thread startThread(String name, Runnable work) {
    Thread thread = daemons(name).newThread(work);
    thread.start();
    return thread;
  }

  static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
