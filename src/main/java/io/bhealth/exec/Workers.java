package io.bhealth.exec;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Threads for work that may hang in the kernel, and so never keep the process alive. They are used
 * again, since starting them would be much of the cost of a resident agent's sample.
 */
public final class Workers {
  private static final ExecutorService THREADS = Executors.newCachedThreadPool(Workers::daemon);

  private Workers() {}

  /** Starts the work at once. */
  public static void start(Runnable work) {
    THREADS.execute(work);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "bhealth-worker");
    thread.setDaemon(true);
    return thread;
  }
}
