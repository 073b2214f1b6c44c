package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.TracePoint;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Sums up traces as they age: by four hours after a day, and by the day after {@code
 * retention.detail}.
 */
record TraceExpiry(Sql sql, Horizons horizons) {
  private static final int HOSTS = 20;
  private static final int ROWS_A_HOST = 100;

  private record Row(long time, long received, List<TracePoint> points) {
    static Row read(ResultSet row) throws SQLException {
      return new Row(row.getLong("time"), row.getLong("received"), TraceCodec.read(row));
    }
  }

  private record Period(String host, long time) {}

  boolean step() {
    return thin(Traces.MOMENT, Traces.HOURS, horizons.now() - Traces.DAY)
        || thin(Traces.HOURS, Traces.DAY, horizons.detail());
  }

  private boolean thin(long span, long into, long horizon) {
    // Whole periods at a time, so that a row is as a rule written once.
    long before = startOf(horizon, into);
    Set<String> hosts =
        new TreeSet<>(
            sql.list(
                "SELECT host FROM trace WHERE span = ? AND received < ? ORDER BY received LIMIT ?",
                Sql.TEXT,
                span,
                before,
                HOSTS));
    if (hosts.isEmpty()) {
      return false;
    }
    Map<String, List<Row>> due =
        sql.listEach(
            "SELECT time, received, body FROM trace WHERE host = ? AND span = ? AND received + 0 < ? ORDER BY time LIMIT "
                + ROWS_A_HOST,
            hosts,
            host -> new Object[] {host, span, before},
            Row::read);
    Map<Period, List<Row>> periods = new LinkedHashMap<>();
    due.forEach(
        (host, rows) -> {
          for (Row row : rows) {
            periods
                .computeIfAbsent(
                    new Period(host, startOf(row.time, into)), unused -> new ArrayList<>())
                .add(row);
          }
          sql.execute(
              "DELETE FROM trace WHERE host = ? AND span = ? AND time IN (?)",
              host,
              span,
              rows.stream().map(Row::time).toList());
        });
    sql.listEach(
            "SELECT time, received, body FROM trace WHERE host = ? AND span = ? AND time = ?",
            periods.keySet(),
            period -> new Object[] {period.host, into, period.time},
            Row::read)
        .forEach((period, begun) -> requireNonNull(periods.get(period)).addAll(begun));
    periods.forEach((period, rows) -> put(period, into, rows));
    return true;
  }

  private void put(Period period, long span, List<Row> rows) {
    List<TracePoint> sums =
        TracePoint.inSeries(rows.stream().flatMap(row -> row.points.stream()).toList())
            .values()
            .stream()
            .flatMap(port -> port.values().stream())
            .flatMap(series -> TracePoint.summed(series, Duration.ofMillis(span)).stream())
            .toList();
    sql.execute(
        "INSERT INTO trace VALUES (?, ?, ?, ?, ?) ON CONFLICT (host, span, time) DO UPDATE SET received = excluded.received, body = excluded.body",
        period.host,
        span,
        period.time,
        rows.stream().mapToLong(Row::received).max().orElseThrow(),
        TraceCodec.write(sums, period.time));
  }

  private static long startOf(long time, long span) {
    return time - Math.floorMod(time, span);
  }
}
