package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.store.Database.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/** A store in a file. */
final class SqliteFile implements Database {
  private static final int BUSY_TIMEOUT_MILLIS = 20_000;
  private static final int POLLER_CACHE_KILOBYTES = 64 * 1024;
  private static final int LOG_PAGES = 8_000;

  private final String file;
  private final boolean owned;
  private final Sql sql;

  /** An owner makes the file if need be, and keeps it in WAL mode while it has it open. */
  SqliteFile(String file, boolean owned) {
    this.file = file;
    this.owned = owned;
    if (!owned && Files.notExists(Path.of(file))) {
      throw StoreException.missing(file);
    }
    try {
      if (Files.isRegularFile(Path.of(file)) && Files.size(Path.of(file)) == 0) {
        reportEmpty(file, owned);
      }
      if (owned) {
        Files.createDirectories(requireNonNull(Path.of(file).toAbsolutePath().getParent()));
      }
      this.sql = new Sql(source().getConnection(), this::failure);
      if (owned) {
        // The poller's sorts are small and many. Migrations, whose are not, have another
        // connection.
        sql.execute("PRAGMA temp_store = MEMORY");
        // By default one batch fills the log, so that each page is written twice for every batch.
        sql.execute("PRAGMA wal_autocheckpoint = " + LOG_PAGES);
      }
    } catch (IOException | SQLException e) {
      throw failure(e);
    }
  }

  /** SQLite takes an empty file for a new database, which would hide that one was lost. */
  private static void reportEmpty(String file, boolean owned) {
    String empty = "the store " + file + " is an empty file (0 bytes)";
    if (!owned) {
      throw new StoreException(
          empty + "; if it held data, restore a backup, or else `bhealth poll` makes it anew",
          null);
    }
    LoggerFactory.getLogger(Store.class)
        .warn(
            "{}, so it is made anew; if it held data, stop the poller and restore a backup", empty);
  }

  static void warmUp() {
    SQLiteDataSource memory = new SQLiteDataSource();
    memory.setUrl("jdbc:sqlite::memory:");
    try (Sql sql = new Sql(memory.getConnection(), e -> new StoreException("no SQLite", e))) {
      Schema.versionOf(sql);
    } catch (SQLException | RuntimeException | LinkageError e) {
      // Opening the store will say what is wrong, if it matters there.
    }
  }

  @Override
  public String name() {
    return file;
  }

  @Override
  public Sql begin(Access access) {
    sql.execute(access == Access.READ ? "BEGIN" : "BEGIN IMMEDIATE");
    return sql;
  }

  @Override
  public void commit() {
    sql.execute("COMMIT");
  }

  @Override
  public void rollBack() {
    sql.execute("ROLLBACK");
  }

  @Override
  public Database another() {
    return new SqliteFile(file, false);
  }

  @Override
  public void migrate() {
    if (Schema.versionOf(sql) < Schema.VERSION) {
      Schema.Migrations.applyToSqlite(source(), file);
    }
    if (Schema.versionOf(sql) == Schema.VERSION) {
      sql.execute("PRAGMA journal_mode = WAL");
    }
  }

  @Override
  public void close() {
    try (sql) {
      if (owned) {
        leaveReadable();
      }
    }
  }

  /** Only someone who may write its directory can open a closed WAL database. */
  private void leaveReadable() {
    try {
      sql.execute("PRAGMA busy_timeout = 200");
      sql.execute("PRAGMA journal_mode = DELETE");
    } catch (StoreException stillInUseOrClosed) {
      LoggerFactory.getLogger(Store.class).debug("the store stays in WAL mode", stillInUseOrClosed);
    }
  }

  private SQLiteDataSource source() {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setGetGeneratedKeys(false);
    // The driver has a lock of its own around each call.
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    if (owned) {
      // A batch of records touches each index once for every host in it.
      config.setCacheSize(-POLLER_CACHE_KILOBYTES);
    } else {
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + Path.of(file).toUri());
    return source;
  }
}
