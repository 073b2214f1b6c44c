package io.bhealth.store;

import io.bhealth.store.Database.Access;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Handle;

/**
 * Copies every table of a SQLite store into an empty one in PostgreSQL, in one transaction. It
 * knows no table by name, and leaves the original as it is.
 */
public final class Move {
  private static final int BATCH_ROWS = 1_000;
  private static final int BATCH_BYTES = 8 << 20;

  private Move() {}

  /** Returns the number of rows by table. The caller keeps pollers and sweeps off the source. */
  public static Map<String, Long> copy(Store source, String target) {
    PostgresUrl url = new PostgresUrl(target);
    try (Lease lease =
            Lease.acquire(url, PostgresSession.Lock.LEAD, PostgresSession.BULK_STATEMENT)
                .orElseThrow(
                    () ->
                        new StoreException(
                            "a poller is running on " + url.name() + "; stop it first", null));
        Store store = Store.openAndMigrate(lease)) {
      // As a writer, so that nothing can be added to the source behind the copy.
      return source.transaction(
          Access.WRITE, from -> store.transaction(Access.WRITE, to -> copy(from, to, url)));
    }
  }

  private static Map<String, Long> copy(Handle from, Handle to, PostgresUrl url) {
    for (String table : dataTables(to)) {
      if (to.select("SELECT EXISTS (SELECT 1 FROM " + quoted(table) + ")")
          .mapTo(boolean.class)
          .one()) {
        throw new StoreException(
            "the store %s is not empty: it has rows in %s; nothing was moved"
                .formatted(url.name(), table),
            null);
      }
    }
    Map<String, Long> rows = new LinkedHashMap<>();
    for (String table : dataTables(from)) {
      try {
        rows.put(table, copyRows(from, to, table));
      } catch (SQLException e) {
        // A batch's own message quotes all its values.
        throw url.failure(
            "move " + table + ", so nothing was moved, into",
            Objects.requireNonNullElse(e.getNextException(), e));
      }
      continueKeys(to, table);
      to.execute("ANALYZE " + quoted(table));
    }
    return rows;
  }

  private static long copyRows(Handle from, Handle to, String table) throws SQLException {
    try (Statement select = from.getConnection().createStatement();
        ResultSet row = select.executeQuery("SELECT * FROM " + quoted(table));
        PreparedStatement insert =
            to.getConnection().prepareStatement(insert(table, row.getMetaData()))) {
      int columns = row.getMetaData().getColumnCount();
      long count = 0;
      long bytes = 0;
      while (row.next()) {
        for (int column = 1; column <= columns; column++) {
          Object value = row.getObject(column);
          if (value instanceof String text) {
            value = StoredValues.text(text);
            bytes += text.length();
          } else if (value instanceof byte[] body) {
            bytes += body.length;
          } else if (value instanceof Integer small) {
            // One type for a column, or the driver prepares the statement anew.
            value = small.longValue();
          }
          insert.setObject(column, value);
        }
        insert.addBatch();
        if (++count % BATCH_ROWS == 0 || bytes > BATCH_BYTES) {
          insert.executeBatch();
          bytes = 0;
        }
      }
      insert.executeBatch();
      return count;
    }
  }

  private static String insert(String table, ResultSetMetaData columns) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      names.add(quoted(columns.getColumnName(column)));
    }
    return "INSERT INTO %s (%s) VALUES (%s)"
        .formatted(
            quoted(table),
            String.join(", ", names),
            String.join(", ", Collections.nCopies(names.size(), "?")));
  }

  private static void continueKeys(Handle to, String table) {
    for (String key :
        to.select(
                "SELECT column_name FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = ? AND is_identity = 'YES'",
                table)
            .mapTo(String.class)
            .list()) {
      to.select(
              "SELECT setval(pg_get_serial_sequence(?, ?), COALESCE(MAX(%s), 0) + 1, false) FROM %s"
                  .formatted(quoted(key), quoted(table)),
              quoted(table),
              key)
          .mapTo(long.class)
          .one();
    }
  }

  private static List<String> dataTables(Handle handle) {
    return Schema.tables(handle).stream().filter(name -> !name.equals(Schema.HISTORY)).toList();
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
