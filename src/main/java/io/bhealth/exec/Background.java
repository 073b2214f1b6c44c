package io.bhealth.exec;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Work on another thread, whose result or failure is collected later. */
public final class Background<T> {
  private final CompletableFuture<T> future;

  private Background(CompletableFuture<T> future) {
    this.future = future;
  }

  public static <T> Background<T> start(Supplier<T> work) {
    return on(Workers::start, work);
  }

  static <T> Background<T> on(Executor threads, Supplier<T> work) {
    return new Background<>(CompletableFuture.supplyAsync(work, threads));
  }

  /** Waits for it, and throws what it threw. */
  public T result() {
    try {
      return future.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Waits for it to end, in whatever way. */
  public void await() {
    future.handle((result, failure) -> true).join();
  }
}
