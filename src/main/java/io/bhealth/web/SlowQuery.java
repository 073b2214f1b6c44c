package io.bhealth.web;

import io.bhealth.exec.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the results of a query that may take seconds. It runs one at a time and on a thread of its
 * own, so it takes one of the store's readers at most, and few of the server's threads ever wait
 * for it.
 */
final class SlowQuery<V> {
  /** The last result, and whether a newer one is being worked out. */
  record Latest<V>(V value, Instant time, boolean working) {
    <W> Latest<W> map(Function<V, W> change) {
      return new Latest<>(change.apply(value), time, working);
    }
  }

  private static final int MOST_KEPT = 8;
  private static final int MOST_QUEUED = 4;
  private static final int MOST_WAITING = 4;

  private static final class Entry<V> {
    @Nullable Latest<V> last;
    @Nullable CompletableFuture<Latest<V>> next;
  }

  private final Supplier<Instant> now;
  private final Duration keep;
  private final Semaphore waiting = new Semaphore(MOST_WAITING);

  /** The one that was asked for longest ago comes first. */
  private final Map<Object, Entry<V>> entries = new LinkedHashMap<>(16, 0.75f, true);

  private CompletableFuture<?> queue = CompletableFuture.completedFuture(null);

  SlowQuery(Supplier<Instant> now, Duration keep) {
    this.now = now;
    this.keep = keep;
  }

  /**
   * Waits so long for a fresh result, and else gives an older one, if there is any. The key is all
   * that it depends on.
   */
  Optional<Latest<V>> get(Object key, Supplier<V> query, Duration patience) {
    Entry<V> entry;
    CompletableFuture<Latest<V>> next;
    synchronized (this) {
      entry = entry(key, query);
      next = entry.next;
    }
    if (next != null && waiting.tryAcquire()) {
      try {
        next.handle((result, failure) -> true)
            .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
            .join();
      } finally {
        waiting.release();
      }
    }
    synchronized (this) {
      collect(entry);
      boolean working = entry.next != null;
      return Optional.ofNullable(entry.last)
          .map(last -> new Latest<>(last.value(), last.time(), working));
    }
  }

  private Entry<V> entry(Object key, Supplier<V> query) {
    Entry<V> entry = Objects.requireNonNullElseGet(entries.get(key), Entry::new);
    collect(entry);
    boolean fresh =
        entry.last != null
            && Duration.between(entry.last.time(), now.get()).abs().compareTo(keep) < 0;
    if (fresh || entry.next != null) {
      return entry;
    }
    if (entries.values().stream().filter(SlowQuery::isQueued).count() >= MOST_QUEUED) {
      throw new Refusal(503, "too many counts are under way; try again in a moment");
    }
    entry.next =
        queue.handleAsync(
            (result, failure) -> new Latest<>(query.get(), now.get(), false), Workers::start);
    queue = entry.next;
    entries.put(key, entry);
    if (entries.size() > MOST_KEPT) {
      entries.values().stream()
          .filter(one -> !isQueued(one))
          .findFirst()
          .ifPresent(entries.values()::remove);
    }
    return entry;
  }

  /** A failure is thrown once, and the next request tries again. */
  private static <V> void collect(Entry<V> entry) {
    CompletableFuture<Latest<V>> next = entry.next;
    if (next != null && next.isDone()) {
      entry.next = null;
      try {
        entry.last = next.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    }
  }

  private static boolean isQueued(Entry<?> entry) {
    return entry.next != null && !entry.next.isDone();
  }
}
