package io.bhealth.ib;

import io.bhealth.exec.Workers;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One adapter's reads, done in turn on a thread of their own. A read in the kernel cannot be
 * cancelled, so when one stalls, another thread takes over the rest.
 */
final class ReadQueue {
  private static final int MAX_THREADS = 8;
  private static final long STALL_MILLIS = 100;

  private record Read(String file, Runnable action) {}

  private final Set<String> inProgress;
  private final Deque<Read> waiting = new ArrayDeque<>();

  /** Waiting on the queue itself would leave a monitor behind, which an agent frees only seldom. */
  private final CountDownLatch done = new CountDownLatch(1);

  private int unfinished;
  private int threads;
  private long lastProgress;

  /** Shares the set of files being read, so that a file that still hangs costs no more threads. */
  ReadQueue(Set<String> inProgress) {
    this.inProgress = inProgress;
  }

  /** Adds a read. Its action may add more. */
  synchronized void add(String file, Runnable action) {
    unfinished++;
    waiting.add(new Read(file, action));
  }

  /** Adds the read of one attribute. The text of one that fails is empty. */
  void read(String file, Consumer<String> text) {
    add(
        file,
        () ->
            text.accept(
                Objects.requireNonNullElse(AdapterFiles.content(file, AdapterFiles.MAX_TEXT), "")));
  }

  /** Works all the queues side by side, and drops what is left when the time is up. */
  static void drain(List<ReadQueue> queues, Duration time) throws InterruptedException {
    long end = System.nanoTime() + time.toNanos();
    try {
      List<ReadQueue> busy = new ArrayList<>(queues);
      while (!busy.isEmpty() && end - System.nanoTime() > 0) {
        for (ReadQueue queue : busy) {
          queue.keepMoving();
        }
        if (busy.get(0).awaitEnd(Math.min(STALL_MILLIS, (end - System.nanoTime()) / 1_000_000))) {
          busy.remove(0);
        }
      }
    } finally {
      for (ReadQueue queue : queues) {
        queue.abandon();
      }
    }
  }

  /** As {@link #drain}, for a caller that deals in I/O failures. */
  static void readAll(List<ReadQueue> queues, Duration time) throws InterruptedIOException {
    try {
      drain(queues, time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while reading the adapters");
    }
  }

  private synchronized void keepMoving() {
    boolean stalled = System.nanoTime() - lastProgress >= STALL_MILLIS * 1_000_000;
    if (!waiting.isEmpty() && (threads == 0 || (stalled && threads < MAX_THREADS))) {
      threads++;
      lastProgress = System.nanoTime();
      Workers.start(this::work);
    }
  }

  private boolean awaitEnd(long millis) throws InterruptedException {
    return isDone() || done.await(Math.max(1, millis), TimeUnit.MILLISECONDS);
  }

  private synchronized boolean isDone() {
    return unfinished == 0;
  }

  private void work() {
    for (Read read = next(); read != null; read = next()) {
      boolean free = inProgress.add(read.file());
      try {
        if (free) {
          read.action().run();
        }
      } finally {
        if (free) {
          inProgress.remove(read.file());
        }
        finished();
      }
    }
  }

  private synchronized @Nullable Read next() {
    return waiting.poll();
  }

  private synchronized void abandon() {
    waiting.clear();
  }

  private synchronized void finished() {
    lastProgress = System.nanoTime();
    if (--unfinished == 0) {
      done.countDown();
    }
  }
}
