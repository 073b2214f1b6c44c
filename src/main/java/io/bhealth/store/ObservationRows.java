package io.bhealth.store;

import io.bhealth.judge.Span;
import io.bhealth.judge.suspects.Days;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.json.ObservationJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Hosts' events, and the programs' readings that reached a limit, each once. */
@Internal
public final class ObservationRows {
  /** {@code host.physical_interval} is at most this. */
  static final Duration LONGEST_WINDOW = Duration.ofDays(1);

  /** A stretch of one boot. */
  record During(String host, Moment from, Moment to) {}

  private final Sql sql;

  ObservationRows(Sql sql) {
    this.sql = sql;
  }

  /** A rate bears on the runs in its window, and a fatal fault on those that soon follow it. */
  public void add(RecordKey key, Observation one, boolean failed, Instant received) {
    boolean canClose = Catalogue.canClose(one.signal());
    Duration uptime = one.at().uptime();
    Map<String, Object> body = new HashMap<>();
    ObservationJson.put(body, List.of(one));
    sql.execute(
        "INSERT INTO observation VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        key.host(),
        one.at().bootId(),
        uptime.toMillis(),
        one.signal(),
        Objects.toString(one.port(), ""),
        one.label(),
        uptime.minus(one.window()).toMillis(),
        (canClose && one.isEvent() ? uptime.plus(ObservedSignal.EVENT_PERIOD) : uptime).toMillis(),
        one.at().time(),
        canClose,
        failed,
        key.stateId(),
        key.sequence(),
        received,
        Columns.text(body));
  }

  /** The newest of a host's events within a period, oldest first. */
  public List<Observation> events(String host, Span period, int most) {
    return DamagedException.skipping(
        sql,
        "SELECT * FROM (SELECT host, time, body FROM observation WHERE host = ? AND time BETWEEN ? AND ? AND label <> '' ORDER BY time DESC LIMIT ?) newest ORDER BY time, body",
        ObservationRows::read,
        host,
        period.start(),
        period.end(),
        most);
  }

  /** The hosts with any since some time. */
  public Set<String> hostsSince(Instant since) {
    return Set.copyOf(
        sql.list(
            "SELECT name FROM host WHERE EXISTS (SELECT 1 FROM observation WHERE host = name AND observation.time >= ?)",
            Sql.TEXT,
            since));
  }

  /** Of each signal at each place, the newest of every day; oldest first. */
  public List<Observation> daily(String host, Span period) {
    return DamagedException.skipping(
        sql,
        """
        SELECT host, body FROM (SELECT host, time, body, ROW_NUMBER() OVER (PARTITION BY signal, port, time / %d ORDER BY time DESC) AS nth
          FROM observation WHERE host = ? AND time BETWEEN ? AND ?) ranked
        WHERE nth <= %d ORDER BY time, body"""
            .formatted(Days.MILLIS, Observation.MOST_EVENTS),
        ObservationRows::read,
        host,
        period.start(),
        period.end());
  }

  boolean exist() {
    return sql.exists("SELECT 1 FROM observation LIMIT 1");
  }

  /** Each signal's newest at each place, so that a flood of one hides no other. */
  Memo<During, List<Observation>> during() {
    return Memo.of(
        sql,
        """
        SELECT host, body FROM (SELECT host, uptime, body, ROW_NUMBER() OVER (PARTITION BY signal, port ORDER BY uptime DESC) AS nth
          FROM observation WHERE host = ? AND boot_id = ? AND uptime BETWEEN ? AND ? AND until > ? AND since <= ?) ranked
        WHERE nth <= %d ORDER BY uptime, body"""
            .formatted(Observation.MOST_EVENTS),
        of ->
            new Object[] {
              of.host,
              of.from.bootId(),
              of.from.uptime().minus(ObservedSignal.EVENT_PERIOD).toMillis(),
              of.to.uptime().plus(LONGEST_WINDOW).toMillis(),
              of.from.uptime().toMillis(),
              of.to.uptime().toMillis()
            },
        ObservationRows::read);
  }

  private static Observation read(ResultSet row) throws SQLException {
    return DamagedException.decoding("observation", row, json -> ObservationJson.in(json).get(0));
  }
}
