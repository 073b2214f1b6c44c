package io.bhealth.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.slf4j.LoggerFactory;

/**
 * One session on the server, which is never replaced. The server ends it, and frees its locks, if
 * it holds others up and falls silent.
 */
final class PostgresSession implements AutoCloseable {
  /** The advisory locks. Each is taken for one schema, so stores can share a database. */
  enum Lock {
    WRITE(0x62680001),
    LEAD(0x62680002),
    SWEEP(0x62680003),
    TUNE(0x62680004);

    private final int key;

    Lock(int key) {
      this.key = key;
    }
  }

  static final Duration STATEMENT = Duration.ofSeconds(60);

  /** For migrations and moves. */
  static final Duration BULK_STATEMENT = Duration.ofHours(6);

  /** How long the holder of a lock may say nothing. */
  static final Duration SILENCE = Duration.ofSeconds(15);

  private static final Duration LOCK_WAIT = Duration.ofSeconds(20);
  private static final Duration READER_SILENCE = Duration.ofMinutes(10);
  private static final int OLDEST_SERVER = 14;
  private static final String IN_FAILED_TRANSACTION = "25P02";
  private static final String HOLDERS =
      """
      FROM pg_locks JOIN pg_stat_activity USING (pid)
      WHERE locktype = 'advisory' AND granted AND classid = %d AND objid = %d AND datname = current_database()
      """;

  /**
   * For the thread in a transaction. The locks do without it, since any thread may ask after them.
   */
  private final Sql sql;

  private final Connection connection;
  private final int schemaKey;

  PostgresSession(PostgresUrl url, Duration statement) {
    try {
      connection = url.source(statement.plusSeconds(10)).getConnection();
    } catch (SQLException e) {
      throw url.failure("reach", e);
    }
    sql = new Sql(connection, e -> url.failure("use", e));
    try {
      schemaKey = prepare(statement);
    } catch (StoreException | SQLException e) {
      close();
      throw e instanceof StoreException worded ? worded : url.failure("use", e);
    }
  }

  /**
   * A reader sees one snapshot. A writer waits for its turn and then sees all earlier writes, as
   * with SQLite.
   */
  synchronized Sql begin(Database.Access access) throws SQLException {
    // The driver streams a large result only outside auto-commit.
    connection.setAutoCommit(false);
    try {
      execute(
          access == Database.Access.READ
              ? "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
              : "SET LOCAL idle_in_transaction_session_timeout = %d; SELECT pg_advisory_xact_lock(%d, %d)"
                  .formatted(SILENCE.toMillis(), Lock.WRITE.key, schemaKey));
    } catch (SQLException e) {
      if (!connection.isClosed()) {
        end(false);
      }
      throw e;
    }
    return sql;
  }

  synchronized void end(boolean commit) throws SQLException {
    if (commit) {
      sql.flush();
      connection.commit();
    } else {
      sql.dropQueue();
      connection.rollback();
    }
    connection.setAutoCommit(true);
  }

  /** Takes a lock for as long as the session lasts, which from now on must not fall silent. */
  synchronized boolean tryLock(Lock lock) throws SQLException {
    execute(
        "SET idle_session_timeout = %1$d; SET idle_in_transaction_session_timeout = %1$d"
            .formatted(SILENCE.toMillis()));
    if (isTrue("SELECT pg_try_advisory_lock(%d, %d)".formatted(lock.key, schemaKey))) {
      return true;
    }
    // The idle timeouts miss a holder that stopped in the middle of a message.
    execute(
        "SELECT pg_terminate_backend(pid) "
            + HOLDERS.formatted(lock.key, schemaKey)
            + "AND usename = current_user AND wait_event_type = 'Client' AND state_change < now() - interval '%d s'"
                .formatted(SILENCE.plusSeconds(5).toSeconds()));
    return false;
  }

  /** Asks the server, also in the middle of another thread's transaction. */
  synchronized boolean holds(Lock lock) throws SQLException {
    try {
      return isTrue(
          "SELECT EXISTS (SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND granted AND classid = %d AND objid = %d AND pid = pg_backend_pid())"
              .formatted(lock.key, schemaKey));
    } catch (SQLException e) {
      if (IN_FAILED_TRANSACTION.equals(e.getSQLState())) {
        // The session has answered, and only its end frees the lock.
        return true;
      }
      throw e;
    }
  }

  /** Frees its locks before it returns, where closing would free them a moment later. */
  synchronized void unlock() throws SQLException {
    execute("SELECT pg_advisory_unlock_all()");
  }

  boolean isClosed() {
    try {
      return connection.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      LoggerFactory.getLogger(PostgresSession.class).debug("closing failed", e);
    }
  }

  private int prepare(Duration statement) throws SQLException {
    if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_SERVER) {
      throw new SQLException("bhealth needs PostgreSQL " + OLDEST_SERVER + " or later");
    }
    // Compiling these short queries takes longer than running them.
    execute(
        """
        SET statement_timeout = %d; SET lock_timeout = %d; SET idle_in_transaction_session_timeout = %d;
        SET tcp_user_timeout = %d; SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10;
        SET default_transaction_isolation = 'read committed'; SET jit = off
        """
            .formatted(
                statement.toMillis(),
                LOCK_WAIT.toMillis(),
                READER_SILENCE.toMillis(),
                STATEMENT.toMillis()));
    if (!isTrue("SELECT current_setting('server_encoding') = 'UTF8'")) {
      throw new SQLException(
          "its encoding is not UTF8; make it with createdb -E UTF8 -T template0");
    }
    String schema = sql.one("SELECT COALESCE(current_schema(), '')", Sql.TEXT);
    if (schema.isEmpty()) {
      throw new SQLException("its schema does not exist, or this role may not use it");
    }
    return schema.hashCode() & Integer.MAX_VALUE;
  }

  private void execute(String command) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(command);
    }
  }

  private boolean isTrue(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      return row.next() && row.getBoolean(1);
    }
  }
}
