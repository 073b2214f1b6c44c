package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.store.Database.Access;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the store, whose location is a SQLite file or a PostgreSQL URL. Each read sees
 * one consistent state, and each write is alone, all or nothing, and durable when it returns.
 * Threads take turns.
 */
public final class Store implements AutoCloseable {
  private static final int MOST_ASIDE = 4;

  private final ReentrantLock turn = new ReentrantLock(true);
  private final RouteMaps routeMaps;

  private final Database database;
  private final Semaphore asideTurns = new Semaphore(MOST_ASIDE, true);
  private final Deque<Store> idleAside = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  /** The connection on which the version was last found right. */
  private @Nullable Sql checked;

  private Store(Database database, RouteMaps routeMaps) {
    this.routeMaps = routeMaps;
    this.database = database;
  }

  public static boolean isUrl(String location) {
    return location.startsWith("jdbc:");
  }

  /** The location without anything that could be a password. */
  public static String nameOf(String location) {
    if (!isUrl(location)) {
      return location;
    }
    Matcher plain =
        Pattern.compile(
                "(jdbc:postgresql:(//(([\\w.-]+|\\[[\\w:.]+\\])(:\\d+)?,?)++/)?[\\w.%+$-]+)(\\?.*)?")
            .matcher(location);
    return plain.matches() ? plain.group(1) : "(a malformed URL)";
  }

  /** Opens a store, creating or upgrading it first. */
  public static Store openAndMigrate(String location) {
    return ready(database(location, true), true);
  }

  /** The same for a leader, whose every transaction runs on the session that holds its lease. */
  public static Store openAndMigrate(Lease lease) {
    return ready(new PostgresDatabase(lease), true);
  }

  /** Opens a store that the poller has made. */
  public static Store open(String location) {
    return ready(database(location, false), false);
  }

  /** Makes the store if there is none, but leaves upgrades to the poller. */
  public static Store openOrCreate(String location) {
    try {
      return open(location);
    } catch (StoreException e) {
      if (e.isMissing()) {
        return openAndMigrate(location);
      }
      throw e;
    }
  }

  /** For a service's readers: the server need not be up, nor the store made, until it is read. */
  public static Store openWhenUsed(String location) {
    return new Store(database(location, false), new RouteMaps());
  }

  /** Loads what the first query needs, and touches no store. */
  public static void warmUp() {
    SqliteFile.warmUp();
  }

  public <T> T read(Function<Tables, T> query) {
    return transaction(Access.READ, sql -> query.apply(new Tables(sql, routeMaps)));
  }

  /**
   * Reads what is committed on one of a few further connections, so that it neither waits for other
   * work nor holds it up. It waits only while all of those are in use.
   */
  @Internal
  public <T> T readAside(Function<Tables, T> query) {
    asideTurns.acquireUninterruptibly();
    try {
      if (closed) {
        throw database.failure(new SQLException("it has been closed"));
      }
      Store aside =
          Objects.requireNonNullElseGet(
              idleAside.poll(), () -> new Store(database.another(), routeMaps));
      try {
        return aside.read(query);
      } finally {
        idleAside.push(aside);
      }
    } finally {
      asideTurns.release();
    }
  }

  public <T> T write(Function<Tables, T> change) {
    return transaction(Access.WRITE, sql -> change.apply(new Tables(sql, routeMaps)));
  }

  public void update(Consumer<Tables> change) {
    write(
        tables -> {
          change.accept(tables);
          return true;
        });
  }

  /** Throws if this is a leader's store and the lead is lost. Call it before changing the world. */
  public void confirmLead() {
    database.confirmLead();
  }

  @Override
  public void close() {
    closed = true;
    asideTurns.acquireUninterruptibly(MOST_ASIDE);
    turn.lock();
    try {
      // These go first, since SQLite leaves WAL mode only on its last connection.
      idleAside.forEach(Store::close);
      database.close();
    } finally {
      turn.unlock();
      asideTurns.release(MOST_ASIDE);
    }
  }

  <T> T transaction(Access access, Function<Sql, T> work) {
    turn.lock();
    try {
      Sql sql = database.begin(access);
      try {
        if (!sql.equals(checked)) {
          Schema.check(sql, database.name());
          checked = sql;
        }
        T result = work.apply(sql);
        database.commit();
        return result;
      } catch (RuntimeException | Error e) {
        rollBack(e);
        throw e;
      }

    } finally {
      turn.unlock();
    }
  }

  private void rollBack(Throwable cause) {
    try {
      database.rollBack();
    } catch (StoreException alreadyRolledBack) {
      cause.addSuppressed(alreadyRolledBack);
    }
  }

  private static Database database(String location, boolean owned) {
    return isUrl(location)
        ? new PostgresDatabase(new PostgresUrl(location))
        : new SqliteFile(location, owned);
  }

  private static Store ready(Database database, boolean migrate) {
    try {
      if (migrate) {
        database.migrate();
      }
      Store store = new Store(database, new RouteMaps());
      store.transaction(Access.READ, versionChecked -> true);
      return store;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }
}
