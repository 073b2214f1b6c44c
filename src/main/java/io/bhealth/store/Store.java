package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/**
 * A connection to the store. Each read sees one consistent state, and each write is all or nothing
 * and durable when it returns. Threads take turns.
 */
public final class Store implements AutoCloseable {
  private static final int BUSY_TIMEOUT_MILLIS = 20_000;

  private final ReentrantLock turn = new ReentrantLock(true);
  private final RouteMaps routeMaps = new RouteMaps();
  private final String location;
  private final Handle handle;
  private final boolean owned;

  private Store(String location, boolean owned) {
    this.location = location;
    this.owned = owned;
    this.handle = Jdbi.open(source(location, owned));
  }

  /** Opens the poller's store, creating or upgrading it first. */
  public static Store openAndMigrate(String location) {
    try {
      Files.createDirectories(requireNonNull(Path.of(location).toAbsolutePath().getParent()));
      try (Handle probe = Jdbi.open(source(location, true))) {
        if (Schema.versionOf(probe) < Schema.VERSION) {
          Schema.Migrations.apply(source(location, true), location);
        }
      }
      Store store = new Store(location, true).checked();
      store.handle.execute("PRAGMA journal_mode = WAL");
      return store;
    } catch (IOException | JdbiException e) {
      throw failure(location, e);
    }
  }

  /** Opens a store that the poller has made. */
  public static Store open(String location) {
    if (Files.notExists(Path.of(location))) {
      throw new StoreException(
          "there is no store at " + location + "; `bhealth poll` makes it on the management host",
          null);
    }
    try {
      return new Store(location, false).checked();
    } catch (JdbiException e) {
      throw failure(location, e);
    }
  }

  public <T> T read(Function<Tables, T> query) {
    return transaction("BEGIN", query);
  }

  public <T> T write(Function<Tables, T> change) {
    return transaction("BEGIN IMMEDIATE", change);
  }

  public void update(Consumer<Tables> change) {
    write(
        tables -> {
          change.accept(tables);
          return true;
        });
  }

  @Override
  public void close() {
    turn.lock();
    try (handle) {
      if (owned) {
        leaveReadable();
      }
    } finally {
      turn.unlock();
    }
  }

  /** Only someone who may write its directory can open a closed WAL database. */
  private void leaveReadable() {
    try {
      handle.execute("PRAGMA busy_timeout = 200");
      handle.execute("PRAGMA journal_mode = DELETE");
    } catch (JdbiException stillInUse) {
      LoggerFactory.getLogger(Store.class).debug("the store stays in WAL mode", stillInUse);
    }
  }

  private Store checked() {
    int version = Schema.versionOf(handle);
    if (version != Schema.VERSION) {
      handle.close();
      String remedy =
          version < Schema.VERSION
              ? "run `bhealth poll` to upgrade it"
              : "a newer bhealth wrote it, so use that";
      throw new StoreException(
          "the store "
              + location
              + " has version "
              + version
              + ", not "
              + Schema.VERSION
              + "; "
              + remedy,
          null);
    }
    return this;
  }

  private <T> T transaction(String begin, Function<Tables, T> work) {
    turn.lock();
    try {
      handle.execute(begin);
      try {
        T result = work.apply(new Tables(handle, routeMaps));
        handle.execute("COMMIT");
        return result;
      } catch (RuntimeException e) {
        rollBack(e);
        throw e;
      }
    } catch (JdbiException e) {
      throw failure(location, e);
    } finally {
      turn.unlock();
    }
  }

  private void rollBack(RuntimeException cause) {
    try {
      handle.execute("ROLLBACK");
    } catch (JdbiException alreadyRolledBack) {
      cause.addSuppressed(alreadyRolledBack);
    }
  }

  private static SQLiteDataSource source(String location, boolean create) {
    if (location.startsWith("jdbc:")) {
      throw new StoreException(
          "this version keeps its store in SQLite only: set `store` to a file", null);
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setGetGeneratedKeys(false);
    if (!create) {
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + Path.of(location).toUri());
    return source;
  }

  private static StoreException failure(String location, Exception e) {
    Throwable cause = e.getCause() == null ? e : e.getCause();
    return new StoreException("cannot use the store " + location + ": " + cause, e);
  }
}
