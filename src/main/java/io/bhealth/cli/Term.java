package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.metrics.lsf.LsfMetrics;
import io.bhealth.notify.Notifier;
import io.bhealth.poller.FencedRunner;
import io.bhealth.poller.Poller;
import io.bhealth.poller.PollerLock;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * One spell of leading. All that a poller remembers lives here, so nothing outlasts a spell in
 * which another poller may have acted.
 */
final class Term implements AutoCloseable {

  private final PollerLock lock;
  private final Store store;
  private final LsfMetrics lsfMetrics;
  private final Poller poller;
  private final ScheduledExecutorService threads;

  Term(Config config, PollerLock lock, Spool spool, Runner unfenced, Clock clock) {
    this.lock = lock;
    this.store = lock.openStore();
    Runner runner = new FencedRunner(store, unfenced);
    this.lsfMetrics = new LsfMetrics(config, runner, clock);
    this.poller =
        new Poller(
            config,
            store,
            spool,
            new LsfCommands(config.lsf(), lsfMetrics.overhearing(runner)),
            new Notifier(config.notifications(), runner),
            runner,
            clock);
    this.threads = Executors.newScheduledThreadPool(poller.taskCount());
  }

  LsfMetrics lsfMetrics() {
    return lsfMetrics;
  }

  boolean runOnce() {
    return poller.runOnce();
  }

  /** Completes with why the lead was lost, or exceptionally if a duty dies. */
  CompletableFuture<Object> start() {
    return CompletableFuture.anyOf(poller.start(threads), lock.loss());
  }

  /** Every step is safe to cut short, so work in hand gets only a moment to finish. */
  @Override
  public synchronized void close() {
    if (threads.isShutdown()) {
      return;
    }
    threads.shutdown();
    if (lock.loss().isDone()) {
      // This kills the commands in flight, too.
      threads.shutdownNow();
    }
    lsfMetrics.close();
    try {
      threads.awaitTermination(3, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    threads.shutdownNow();
    store.close();
  }
}
