package io.bhealth.store;

import io.bhealth.store.Database.Access;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Copies every table of a SQLite store into an empty one in PostgreSQL, in one transaction. It
 * knows no table by name, and leaves the original as it is.
 */
public final class Move {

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

  private static Map<String, Long> copy(Sql from, Sql to, PostgresUrl url) {
    for (String table : dataTables(to)) {
      if (to.exists("SELECT 1 FROM " + quoted(table) + " LIMIT 1")) {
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
      } catch (StoreException e) {
        throw new StoreException(
            "cannot move " + table + ", so nothing was moved: " + e.getMessage(), e);
      }
      continueKeys(to, table);
      to.update("ANALYZE " + quoted(table));
    }
    return rows;
  }

  private static long copyRows(Sql from, Sql to, String table) {
    List<String> names =
        from.list("SELECT name FROM pragma_table_info(?) ORDER BY cid", Sql.TEXT, table);
    String columns = names.stream().map(Move::quoted).collect(Collectors.joining(", "));
    String insert = "INSERT INTO %s (%s) VALUES (?)".formatted(quoted(table), columns);
    from.forEach("SELECT * FROM " + quoted(table), row -> to.execute(insert, Columns.all(row)));
    return to.one("SELECT COUNT(*) FROM " + quoted(table), Sql.NUMBER);
  }

  private static void continueKeys(Sql to, String table) {
    for (String key :
        to.list(
            "SELECT column_name FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = ? AND is_identity = 'YES'",
            Sql.TEXT,
            table)) {
      to.one(
          "SELECT setval(pg_get_serial_sequence(?, ?), COALESCE(MAX(%s), 0) + 1, false) FROM %s"
              .formatted(quoted(key), quoted(table)),
          Sql.NUMBER,
          quoted(table),
          key);
    }
  }

  private static List<String> dataTables(Sql sql) {
    return Schema.tables(sql).stream().filter(name -> !name.equals(Schema.HISTORY)).toList();
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
