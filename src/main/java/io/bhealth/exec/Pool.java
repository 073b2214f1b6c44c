package io.bhealth.exec;

import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Threads for work that can be done side by side. They come as needed, and keep no JVM alive. */
public final class Pool {
  private static final Duration IDLE = Duration.ofMinutes(1);

  /**
   * For work that only computes. It leaves a core to the thread that will need the results.
   * Internal: it may change.
   */
  public static final Pool SPARE_CORES =
      new Pool("spare", Math.max(1, Runtime.getRuntime().availableProcessors() - 1));

  private final ThreadPoolExecutor threads;

  public Pool(String name, int most) {
    threads =
        new ThreadPoolExecutor(
            most,
            most,
            IDLE.toSeconds(),
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Workers.daemons(name));
    threads.allowCoreThreadTimeOut(true);
  }

  public <R> Background<R> start(Supplier<R> work) {
    return Background.on(threads, work);
  }
}
