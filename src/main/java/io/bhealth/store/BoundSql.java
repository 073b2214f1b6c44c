package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Labels;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement with one stored value for each {@code ?}. */
record BoundSql(String text, List<@Nullable Object> values) {
  /** The column that says which row of values a row of {@link #forEachOf} answers. */
  static final String PLACE = "asked_place";

  private static final Pattern PARAMETER = Pattern.compile("\\?|(?<!:):([a-z]\\w*)");

  /** Takes parameters as {@link Sql} describes them. */
  static BoundSql of(String sql, @Nullable Object... given) {
    List<@Nullable Object> values = new ArrayList<>();
    Map<?, ?> named = given.length > 0 && given[0] instanceof Map<?, ?> map ? map : Map.of();
    boolean plain = named.isEmpty();
    for (Object value : given) {
      plain &= !(value instanceof Collection);
      values.add(stored(value));
    }
    if (plain) {
      return new BoundSql(sql, values);
    }
    values.clear();
    StringBuilder text = new StringBuilder();
    Matcher parameter = PARAMETER.matcher(sql);
    for (int next = named.isEmpty() ? 0 : 1; parameter.find(); ) {
      String name = parameter.group(1);
      Object value = name == null ? given[next++] : requireNonNull(named.get(name), name);
      Collection<?> each =
          value instanceof Collection<?> list ? list : Collections.singleton(value);
      each.forEach(element -> values.add(stored(element)));
      parameter.appendReplacement(
          text, each.isEmpty() ? "NULL" : "?" + ", ?".repeat(each.size() - 1));
    }
    return new BoundSql(parameter.appendTail(text).toString(), values);
  }

  /** PostgreSQL's way to run a query for many rows of values. It is planned once. */
  static BoundSql forEachOf(String query, List<Object[]> rows) {
    int width = rows.get(0).length;
    AtomicInteger column = new AtomicInteger(1);
    String each =
        Pattern.compile("\\?")
            .matcher(query)
            .replaceAll(unused -> "asked.column" + column.incrementAndGet());
    String table =
        IntStream.range(0, rows.size())
            .mapToObj(place -> "(" + place + ", ?".repeat(width) + ")")
            .collect(Collectors.joining(", "));
    // The offset keeps the planner from making one join of it, in which the order would be lost.
    return of(
        "SELECT found.*, asked.column1 AS %s FROM (VALUES %s) asked, LATERAL (%s OFFSET 0) found"
            .formatted(PLACE, table, each),
        rows.stream().flatMap(Arrays::stream).toArray());
  }

  /** SQLite's way, since its driver takes longer to start a query than to seek a row. */
  static BoundSql unionOf(String query, List<Object[]> rows) {
    return of(
        IntStream.range(0, rows.size())
            .mapToObj(place -> "SELECT *, " + place + " AS " + PLACE + " FROM (" + query + ")")
            .collect(Collectors.joining(" UNION ALL ")),
        rows.stream().flatMap(Arrays::stream).toArray());
  }

  static BoundSql joined(List<BoundSql> statements) {
    return new BoundSql(
        statements.stream().map(BoundSql::text).collect(Collectors.joining("\n;")),
        statements.stream().flatMap(statement -> statement.values.stream()).toList());
  }

  void bind(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  /** About how many bytes it takes to send. */
  long size() {
    long size = text.length();
    for (Object value : values) {
      size +=
          value instanceof byte[] body ? body.length : value instanceof String s ? s.length() : 8;
    }
    return size;
  }

  private static @Nullable Object stored(@Nullable Object value) {
    if (value instanceof String text) {
      // PostgreSQL's text cannot hold NUL, so both stores keep and seek U+FFFD in its place.
      return text.replace('\0', '\uFFFD');
    } else if (value instanceof Instant time) {
      return time.toEpochMilli();
    } else if (value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof Integer small) {
      // One type for a parameter, or PostgreSQL's driver prepares the statement anew.
      return small.longValue();
    }
    return value instanceof Enum<?> constant ? Labels.of(constant) : value;
  }
}
