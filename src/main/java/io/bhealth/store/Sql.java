package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Batches;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;

/**
 * Runs statements on one connection, for one thread at a time.
 *
 * <p>Each {@code ?} takes the next value. An instant is stored as epoch milliseconds, a boolean as
 * 0 or 1, and an enum as its label. A collection fills {@code IN (?)}; with an empty one, neither
 * that nor {@code NOT IN (?)} matches. If the first value is a map, it fills each {@code :name}.
 *
 * <p>The database's failures are thrown as {@link StoreException}, and a reader's own as they are.
 */
final class Sql implements AutoCloseable {
  /** Reads the row that a result stands at. */
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Takes the row that a result stands at. */
  interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  private interface Work<T> {
    T on(PreparedStatement statement) throws SQLException;
  }

  static final Reader<Long> NUMBER = row -> row.getLong(1);
  static final Reader<String> TEXT = row -> row.getString(1);
  static final Reader<byte[]> BYTES = row -> row.getBytes(1);

  /** PostgreSQL's driver waits for answers after 256 statements. */
  private static final int STATEMENTS_A_TRIP = 250;

  /** It takes no more than 65,535. */
  private static final int VALUES_A_TRIP = 60_000;

  private static final int MOST_QUEUED_BYTES = 8 << 20;

  /** From here on, planning a statement only once saves more than a trip of its own costs. */
  private static final int SHORTEST_BATCH = 8;

  private static final int KEYS_A_TRIP = 500;

  /** Always as many, so that SQLite prepares one union for each query. */
  private static final int KEYS_A_UNION = 20;

  private static final int FETCH_ROWS = 1_000;

  /** Lists of values make new texts without end, so the one unused for longest goes. */
  private static final int MOST_KEPT = 200;

  /** A pragma whose row nobody reads, or a BEGIN that found the store busy, would stay open. */
  private static final Pattern WORTH_KEEPING = Pattern.compile("SELECT|INSERT|UPDATE|DELETE");

  private final Connection connection;
  private final boolean sqlite;
  private final Function<SQLException, StoreException> failure;

  /** SQLite's driver keeps no statements, and preparing one costs more than running it. */
  private final Map<String, PreparedStatement> idle = new LinkedHashMap<>();

  private final WriteQueue queue = new WriteQueue();

  Sql(Connection connection, Function<SQLException, StoreException> failure) {
    this.connection = connection;
    this.sqlite = connection instanceof SQLiteConnection;
    this.failure = failure;
  }

  boolean isSqlite() {
    return sqlite;
  }

  /**
   * On PostgreSQL it is only queued, to be sent with others before the next query, update or
   * commit, which may then fail in its place.
   */
  void execute(String sql, @Nullable Object... values) {
    if (sqlite) {
      update(sql, values);
      return;
    }
    queue.add(BoundSql.of(sql, values));
    if (queue.bytes() >= MOST_QUEUED_BYTES) {
      flush();
    }
  }

  /** Runs now, and says how many rows it changed. */
  int update(String sql, @Nullable Object... values) {
    return run(
        BoundSql.of(sql, values),
        statement -> statement.execute() ? 0 : statement.getUpdateCount());
  }

  <T> List<T> list(String sql, Reader<T> reader, @Nullable Object... values) {
    return run(BoundSql.of(sql, values), statement -> read(statement.executeQuery(), reader));
  }

  /** The first row. */
  <T> Optional<T> find(String sql, Reader<T> reader, @Nullable Object... values) {
    return list(sql, reader, values).stream().findFirst();
  }

  /** For a query that always has a row. */
  <T> T one(String sql, Reader<T> reader, @Nullable Object... values) {
    return find(sql, reader, values).orElseThrow();
  }

  boolean exists(String sql, @Nullable Object... values) {
    return !list(sql, row -> true, values).isEmpty();
  }

  /** Holds only a few of the rows at a time. */
  void forEach(String sql, Visitor visitor, @Nullable Object... values) {
    run(
        BoundSql.of(sql, values),
        statement -> {
          statement.setFetchSize(FETCH_ROWS);
          try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
              visitor.visit(rows);
            }
          }
          return true;
        });
  }

  /** The rows by some key of theirs, in the query's order. */
  <K, T> Map<K, List<T>> grouped(
      String sql, Reader<K> key, Reader<T> reader, @Nullable Object... values) {
    Map<K, List<T>> groups = new LinkedHashMap<>();
    forEach(
        sql,
        row ->
            groups
                .computeIfAbsent(key.read(row), unused -> new ArrayList<>())
                .add(reader.read(row)),
        values);
    return groups;
  }

  /** Runs a query once for each key, in few round trips. Every key gets a list, in their order. */
  <K, T> Map<K, List<T>> listEach(
      String sql, Collection<K> keys, Function<K, Object[]> values, Reader<T> reader) {
    Map<K, List<T>> lists = new LinkedHashMap<>();
    for (List<K> some : Batches.of(List.copyOf(keys), sqlite ? KEYS_A_UNION : KEYS_A_TRIP)) {
      if (some.size() < (sqlite ? KEYS_A_UNION : 2)) {
        some.forEach(key -> lists.put(key, list(sql, reader, values.apply(key))));
        continue;
      }
      some.forEach(key -> lists.put(key, new ArrayList<>()));
      List<Object[]> rows = some.stream().map(values).toList();
      BoundSql all = sqlite ? BoundSql.unionOf(sql, rows) : BoundSql.forEachOf(sql, rows);
      forEach(
          all.text(),
          row ->
              requireNonNull(lists.get(some.get(row.getInt(BoundSql.PLACE)))).add(reader.read(row)),
          all.values().toArray());
    }
    return lists;
  }

  /** Sends what {@link #execute} has queued. */
  void flush() {
    if (queue.bytes() == 0) {
      return;
    }
    List<BoundSql> odd = new ArrayList<>();
    for (List<BoundSql> alike : queue.take()) {
      if (alike.size() < SHORTEST_BATCH) {
        odd.addAll(alike);
      } else {
        sendJoined(odd);
        odd.clear();
        sendBatch(alike);
      }
    }
    sendJoined(odd);
  }

  void dropQueue() {
    queue.take();
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure.apply(e);
    }
  }

  private void sendJoined(List<BoundSql> statements) {
    int widest =
        statements.stream().mapToInt(statement -> statement.values().size()).max().orElse(0);
    int aTrip = Math.min(STATEMENTS_A_TRIP, Math.max(1, VALUES_A_TRIP / Math.max(1, widest)));
    Batches.of(statements, aTrip)
        .forEach(trip -> run(BoundSql.joined(trip), PreparedStatement::execute));
  }

  private void sendBatch(List<BoundSql> statements) {
    run(
        statements.get(0),
        batch -> {
          for (BoundSql statement : statements) {
            statement.bind(batch);
            batch.addBatch();
          }
          return batch.executeBatch();
        });
  }

  private <T> T run(BoundSql sql, Work<T> work) {
    flush();
    try {
      PreparedStatement statement = idle.remove(sql.text());
      if (statement == null) {
        // SQLite plans many statements anew whenever a bare parameter is bound. The sign is a
        // no-op.
        statement =
            connection.prepareStatement(sqlite ? sql.text().replace("?", "+?") : sql.text());
      }
      boolean reusable = false;
      try {
        sql.bind(statement);
        T result = work.on(statement);
        // SQLite's driver discards a statement after most errors.
        reusable = sqlite && WORTH_KEEPING.matcher(sql.text()).lookingAt();
        return result;
      } finally {
        if (reusable && idle.putIfAbsent(sql.text(), statement) == null) {
          statement.clearParameters();
        } else {
          statement.close();
        }
        if (idle.size() > MOST_KEPT) {
          requireNonNull(idle.remove(idle.keySet().iterator().next())).close();
        }
      }
    } catch (SQLException e) {
      // A batch's own message can quote all its values.
      throw failure.apply(Objects.requireNonNullElse(e.getNextException(), e));
    }
  }

  private static <T> List<T> read(ResultSet rows, Reader<T> reader) throws SQLException {
    try (rows) {
      List<T> read = new ArrayList<>();
      while (rows.next()) {
        read.add(reader.read(rows));
      }
      return read;
    }
  }
}
