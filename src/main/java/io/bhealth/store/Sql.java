package io.bhealth.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements that every record or command needs, on plain JDBC. JDBI's setting-up of a
 * statement takes longer than SQLite needs for one of these. Failures are thrown as JDBI's are.
 */
final class Sql {
  /** Reads the row that a result stands at. */
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private interface Work<T> {
    T on(PreparedStatement statement) throws SQLException;
  }

  private Sql() {}

  static void execute(Handle handle, String sql, @Nullable Object... values) {
    run(handle, sql, values, PreparedStatement::executeUpdate);
  }

  static <T> List<T> list(Handle handle, String sql, Reader<T> reader, Object... values) {
    return run(
        handle,
        sql,
        values,
        statement -> {
          List<T> read = new ArrayList<>();
          try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
              read.add(reader.read(rows));
            }
          }
          return read;
        });
  }

  /** For a query with at most one row. */
  static <T> Optional<T> find(Handle handle, String sql, Reader<T> reader, Object... values) {
    List<T> read = list(handle, sql, reader, values);
    return read.isEmpty() ? Optional.empty() : Optional.of(read.get(0));
  }

  static boolean exists(Handle handle, String sql, Object... values) {
    return !list(handle, sql, row -> true, values).isEmpty();
  }

  private static <T> T run(Handle handle, String sql, @Nullable Object[] values, Work<T> work) {
    Connection connection = handle.getConnection();
    try {
      PreparedStatement statement =
          handle.getStatementBuilder() instanceof StatementCache cache
              ? cache.lend(connection, sql)
              : connection.prepareStatement(sql);
      try {
        for (int i = 0; i < values.length; i++) {
          statement.setObject(
              i + 1, values[i] instanceof String text ? StoredValues.text(text) : values[i]);
        }
        return work.on(statement);
      } finally {
        handle.getStatementBuilder().close(connection, sql, statement);
      }
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }
}
