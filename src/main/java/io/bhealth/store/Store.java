package io.bhealth.store;

import io.bhealth.store.Database.Access;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the store, whose location is a SQLite file or a PostgreSQL URL. Each read sees
 * one consistent state, and each write is alone, all or nothing, and durable when it returns.
 * Threads take turns.
 */
public final class Store implements AutoCloseable {
  private final ReentrantLock turn = new ReentrantLock(true);
  private final RouteMaps routeMaps = new RouteMaps();
  private final RunningSamples running = new RunningSamples();
  private final Database database;

  /** The connection on which the version was last found right. */
  private @Nullable Handle checked;

  private Store(Database database) {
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
    return new Store(database(location, false));
  }

  /** Loads what the first query needs, and touches no store. */
  public static void warmUp() {
    SqliteFile.warmUp();
  }

  public <T> T read(Function<Tables, T> query) {
    return transaction(Access.READ, handle -> query.apply(new Tables(handle, routeMaps, running)));
  }

  public <T> T write(Function<Tables, T> change) {
    return transaction(
        Access.WRITE, handle -> change.apply(new Tables(handle, routeMaps, running)));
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
    turn.lock();
    try {
      database.close();
    } finally {
      turn.unlock();
    }
  }

  <T> T transaction(Access access, Function<Handle, T> work) {
    turn.lock();
    try {
      Handle handle = database.begin(access);
      try {
        if (!handle.equals(checked)) {
          Schema.check(handle, database.name());
          checked = handle;
        }
        T result = work.apply(handle);
        database.commit();
        return result;
      } catch (RuntimeException | Error e) {
        rollBack(e);
        throw e;
      }
    } catch (JdbiException e) {
      throw database.failure(e);
    } finally {
      turn.unlock();
    }
  }

  private void rollBack(Throwable cause) {
    try {
      database.rollBack();
    } catch (JdbiException | StoreException alreadyRolledBack) {
      cause.addSuppressed(alreadyRolledBack);
    }
  }

  private static Database database(String location, boolean owned) {
    return isUrl(location) ? new PostgresDatabase(location) : new SqliteFile(location, owned);
  }

  private static Store ready(Database database, boolean migrate) {
    try {
      if (migrate) {
        database.migrate();
      }
      Store store = new Store(database);
      store.transaction(Access.READ, versionChecked -> true);
      return store;
    } catch (RuntimeException e) {
      database.close();
      throw e instanceof JdbiException ? database.failure(e) : e;
    }
  }
}
