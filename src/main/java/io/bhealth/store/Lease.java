package io.bhealth.store;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * An advisory lock in PostgreSQL, kept by a heartbeat on the session that holds it. Once lost it is
 * lost for good.
 */
public final class Lease implements AutoCloseable {
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  private final PostgresUrl url;
  private final PostgresSession session;
  private final PostgresSession.Lock lock;
  private final CompletableFuture<String> loss = new CompletableFuture<>();
  private final ScheduledExecutorService heart =
      Executors.newSingleThreadScheduledExecutor(
          beat -> {
            Thread thread = new Thread(beat, "bhealth-lease");
            thread.setDaemon(true);
            return thread;
          });

  private Lease(PostgresUrl url, PostgresSession session, PostgresSession.Lock lock) {
    this.url = url;
    this.session = session;
    this.lock = lock;
    var unused =
        heart.scheduleWithFixedDelay(
            this::isHeld, HEARTBEAT.toMillis(), HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Empty if another poller leads. */
  public static Optional<Lease> toLead(String location) {
    return acquire(new PostgresUrl(location), PostgresSession.Lock.LEAD, PostgresSession.STATEMENT);
  }

  /** Empty if another process is sweeping. */
  public static Optional<Lease> toSweep(String location) {
    return acquire(
        new PostgresUrl(location), PostgresSession.Lock.SWEEP, PostgresSession.STATEMENT);
  }

  /** Empty if another process is tuning OpenSM. */
  public static Optional<Lease> toTune(String location) {
    return acquire(new PostgresUrl(location), PostgresSession.Lock.TUNE, PostgresSession.STATEMENT);
  }

  static Optional<Lease> acquire(PostgresUrl url, PostgresSession.Lock lock, Duration statement) {
    PostgresSession session = new PostgresSession(url, statement);
    try {
      if (session.tryLock(lock)) {
        return Optional.of(new Lease(url, session, lock));
      }
      session.close();
      return Optional.empty();
    } catch (SQLException e) {
      session.close();
      throw url.failure("lock", e);
    }
  }

  /** Completes, with the reason, when the lock is found to be lost. */
  public CompletableFuture<String> loss() {
    return loss.copy();
  }

  /** Throws unless the server says, now, that the lock is held. */
  void confirm() {
    if (!isHeld()) {
      throw lost();
    }
  }

  PostgresUrl url() {
    return url;
  }

  /** Whatever commits on this session does so while the lock is held. */
  PostgresSession session() {
    if (loss.isDone()) {
      throw lost();
    }
    return session;
  }

  @Override
  public void close() {
    heart.shutdown();
    try (session) {
      if (loss.complete("it was given up")) {
        session.unlock();
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(Lease.class).debug("the lock goes with its session", e);
    }
  }

  private boolean isHeld() {
    try {
      if (!loss.isDone() && !session.holds(lock)) {
        loss.complete("its session does not hold the lock; a pooler must keep sessions whole");
      }
    } catch (SQLException e) {
      loss.complete(String.valueOf(e.getMessage()));
    }
    if (loss.isDone()) {
      session.close();
    }
    return !loss.isDone();
  }

  private StoreException lost() {
    return new StoreException("no longer leading on " + url.name() + ": " + loss.join(), null);
  }
}
