package io.bhealth.exec;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Threads for work that can be done side by side. They come as needed, and keep no JVM alive. */
public final class Pool {
  private static final Duration IDLE = Duration.ofMinutes(1);

  private final ThreadPoolExecutor threads;

  public Pool(String name, int most) {
    threads =
        new ThreadPoolExecutor(
            most,
            most,
            IDLE.toSeconds(),
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> {
              Thread thread = new Thread(work, name);
              thread.setDaemon(true);
              return thread;
            });
    threads.allowCoreThreadTimeOut(true);
  }

  /** The supplier waits for the result, or throws what the work threw. */
  public <R> Supplier<R> start(Supplier<R> work) {
    CompletableFuture<R> result = CompletableFuture.supplyAsync(work, threads);
    return () -> await(result);
  }

  private static <R> R await(CompletableFuture<R> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
