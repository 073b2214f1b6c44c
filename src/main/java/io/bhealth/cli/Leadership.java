package io.bhealth.cli;

import io.bhealth.config.PollerConfig;
import io.bhealth.evaluator.PollerStatus;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.metrics.lsf.LsfMetrics;
import io.bhealth.notify.Notifier;
import io.bhealth.poller.FencedRunner;
import io.bhealth.poller.Poller;
import io.bhealth.poller.PollerLock;
import io.bhealth.poller.Task;
import io.bhealth.spool.Inbox;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One spell of leading. All that a poller remembers lives here, so nothing outlasts a spell in
 * which another poller may have acted.
 */
final class Leadership implements AutoCloseable {
  private final PollerConfig config;
  private final PollerLock lock;
  private final Clock clock;
  private final Store store;
  private final LsfMetrics lsfMetrics;
  private final Poller poller;
  private final List<Task> ownTasks =
      List.of(new Task("storing the poller's status", PollerConfig.PAUSE, this::keepStatus));
  private final ScheduledExecutorService threads;
  private volatile @Nullable PollerStatus stored;

  /** Only a {@code service} listens for records. */
  Leadership(
      PollerConfig config,
      PollerLock lock,
      SiteKey key,
      boolean service,
      Runner unfenced,
      Clock clock) {
    this.config = config;
    this.lock = lock;
    this.clock = clock;
    this.store = lock.openStore();
    Runner runner = new FencedRunner(store, unfenced);
    this.lsfMetrics = new LsfMetrics(config.get(), runner, clock);
    this.poller =
        new Poller(
            config,
            store,
            config.get().spool().map(directory -> new Spool(directory, key)).orElse(null),
            service && config.get().delivery().listen() != null ? key : null,
            new LsfCommands(config.get().lsf(), lsfMetrics.overhearing(runner)),
            live -> new Notifier(live.notifications(), runner),
            runner,
            clock);
    this.threads = Executors.newScheduledThreadPool(poller.taskCount() + ownTasks.size());
  }

  LsfMetrics lsfMetrics() {
    return lsfMetrics;
  }

  Optional<Inbox> inbox() {
    return poller.inbox();
  }

  boolean runOnce() {
    boolean said = statusTask(PollerStatus.State.ONCE).attempt();
    return poller.runOnce() && said;
  }

  /** Completes with why the lead was lost, or exceptionally if a task dies. */
  CompletableFuture<Object> start() {
    keepStatus();
    return CompletableFuture.anyOf(
        Task.repeat(ownTasks, threads), poller.start(threads), lock.loss());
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
    inbox().ifPresent(Inbox::close);
    if (stored != null && !lock.loss().isDone()) {
      statusTask(PollerStatus.State.STOPPED).attempt();
    }
    store.close();
  }

  private Task statusTask(PollerStatus.State state) {
    return new Task(
        "storing the poller's status",
        Duration.ZERO,
        () -> PollerStatus.of(state, clock.instant(), config).writeTo(store));
  }

  /** Stores the status when it changes, and often enough to show that the service is alive. */
  private void keepStatus() {
    PollerStatus last = stored;
    Instant now = clock.instant();
    if (last == null
        || Duration.between(last.time(), now).abs().compareTo(PollerStatus.HEARTBEAT) >= 0
        || !last.loaded().equals(config.loaded().time())
        || !last.mistakes().equals(config.mistakes())) {
      PollerStatus status = PollerStatus.of(PollerStatus.State.SERVICE, now, config);
      status.writeTo(store);
      stored = status;
    }
  }
}
