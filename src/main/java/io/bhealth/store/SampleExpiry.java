package io.bhealth.store;

import io.bhealth.judge.suspects.Days;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;

/**
 * Thins each host's samples in the order of their sequence, which no clock can upset. The last
 * expired one stays: the next record is counted from it, and {@code replay} starts from it. So do
 * those with a rise, a link change or an observation that failed, until these expire, and those
 * that a job still needs.
 */
final class SampleExpiry {
  /** The last sample that a run's report reads, given {@code run} and {@code job}. */
  static final String LAST_NEEDED =
      """
      CASE WHEN run.state <> 'no-end' THEN run.end_sequence WHEN job.aged = 0 THEN %d
      ELSE COALESCE((SELECT MAX(s.sequence + 0) FROM sample s WHERE s.host = run.host AND s.state_id || '' = run.state_id
        AND s.time BETWEEN run.time AND CASE WHEN job.last_running > job.end_time THEN job.last_running ELSE job.end_time END), run.sequence) END
      """
          .formatted(Long.MAX_VALUE);

  private static final int ROWS = 500;
  private static final int HOSTS = 50;
  private static final String OWN = " host = :host AND state_id = :state ";

  /** Older stores did not note when a sample came. */
  private static final String CAME = " (CASE WHEN received = 0 THEN time ELSE received END) ";

  private static final String NOT_HELD =
      """
       AND NOT EXISTS (SELECT 1 FROM held_run h WHERE h.host = :host AND h.state_id = :state
         AND h.last_sequence >= sample.sequence AND h.sequence + 0 <= sample.sequence)
      """;

  private record State(String host, String id) {
    Map<String, String> names() {
      return Map.of("host", host, "state", id);
    }
  }

  private record Thinned(long through, long resume) {}

  private final Sql sql;
  private final Horizons horizons;
  private int rowsLeft = ROWS;

  SampleExpiry(Sql sql, Horizons horizons) {
    this.sql = sql;
    this.horizons = horizons;
  }

  boolean step(Queue<String> hosts) {
    for (int i = 0; i < HOSTS && !hosts.isEmpty() && finishes(hosts.element()); i++) {
      hosts.remove();
    }
    return !hosts.isEmpty();
  }

  private boolean finishes(String host) {
    for (Optional<State> state = next(new State(host, ""));
        state.isPresent();
        state = next(state.get())) {
      thin(state.get());
      if (rowsLeft <= 0) {
        return false;
      }
    }
    sql.execute(
        "DELETE FROM watched_day WHERE host = ? AND day < ?",
        host,
        horizons.evidence() / Days.MILLIS);
    // Each port keeps one old change, which tells how it was before the rest.
    sql.execute(
        """
            DELETE FROM link_change WHERE host = :host AND time < :old
              AND NOT EXISTS (SELECT 1 FROM sample s WHERE s.host = :host AND s.state_id = link_change.state_id AND s.sequence = link_change.sequence)
              AND EXISTS (SELECT 1 FROM link_change later WHERE later.host = :host AND later.time > link_change.time
                AND later.time < :old AND later.port = link_change.port)
            """,
        Map.of("host", host, "old", horizons.evidence()));
    return true;
  }

  private Optional<State> next(State state) {
    return sql.find(
        "SELECT state_id FROM sample WHERE host = ? AND state_id > ? ORDER BY state_id LIMIT 1",
        row -> new State(state.host(), row.getString(1)),
        state.host(),
        state.id());
  }

  private void thin(State state) {
    Thinned before =
        sql.find(
                "SELECT through, resume FROM thinned WHERE" + OWN,
                row -> new Thinned(row.getLong(1), row.getLong(2)),
                state.names())
            .orElse(new Thinned(-1, -1));
    List<Long> expired = oldest(state, before.resume(), horizons.detail(), "");
    long through = before.through();
    if (!expired.isEmpty()) {
      long last = expired.get(expired.size() - 1);
      through = Math.max(through, last);
      holdRuns(state, before.through(), through);
      removeUneventful(state, before.resume(), last);
      sql.execute(
          "INSERT INTO thinned VALUES (:host, :state, ?, ?) ON CONFLICT (host, state_id) DO UPDATE SET through = excluded.through, resume = excluded.resume",
          state.names(),
          through,
          last);
    }
    if (through >= 0 && rowsLeft > 0) {
      removeEvidence(state, through);
    }
  }

  /**
   * The next samples that came before a horizon, up to the first that came since. One dated in the
   * future, by a clock that has been put right, holds up none.
   */
  private List<Long> oldest(State state, long after, long horizon, String condition) {
    String candidates = "SELECT sequence FROM sample WHERE" + OWN + "AND sequence > ? AND" + CAME;
    long young =
        sql.find(
                candidates + "BETWEEN ? AND ? ORDER BY sequence LIMIT 1",
                Sql.NUMBER,
                state.names(),
                after,
                horizon,
                horizons.now())
            .orElse(Long.MAX_VALUE);
    String query = candidates + "< ? AND sequence < ?" + condition + " ORDER BY sequence LIMIT ?";
    List<Long> sequences =
        sql.list(query, Sql.NUMBER, state.names(), after, horizon, young, rowsLeft);
    rowsLeft -= sequences.size();
    return sequences;
  }

  private void holdRuns(State state, long after, long through) {
    sql.execute(
        "INSERT INTO held_run SELECT run.host, run.state_id, run.sequence, "
            + LAST_NEEDED
            + ", run.job FROM run JOIN job ON job.id = run.job WHERE"
            + OWN
            + "AND run.sequence > ? AND run.sequence <= ? AND job.aged IN (0, 2) ON CONFLICT DO NOTHING",
        state.names(),
        after,
        through);
  }

  private void removeUneventful(State state, long from, long before) {
    Map<String, Object> names =
        Map.of("host", state.host(), "state", state.id(), "from", from, "before", before);
    String range = " FROM sample WHERE" + OWN + "AND sequence >= :from AND sequence < :before";
    sql.execute(
        "INSERT INTO watched_day SELECT DISTINCT host, time / "
            + Days.MILLIS
            + range
            + " ON CONFLICT DO NOTHING",
        names);
    sql.execute(
        "DELETE"
            + range
            + NOT_HELD
            + """
                AND sequence NOT IN (SELECT sequence FROM rise WHERE %1$s AND sequence >= :from AND sequence < :before)
                AND sequence NOT IN (SELECT sequence FROM link_change WHERE %1$s)
                AND sequence NOT IN (SELECT sequence FROM observation WHERE %1$s AND failed = 1)
                """
                .formatted(OWN),
        names);
  }

  /** A state that its host has left behind goes whole in the end. */
  private void removeEvidence(State state, long through) {
    boolean inUse =
        sql.exists(
            "SELECT 1 FROM host WHERE name = :host AND state_id = :state UNION SELECT 1 FROM (SELECT 1 FROM sample WHERE"
                + OWN
                + "AND sequence > ? LIMIT 1) later",
            state.names(),
            through);
    List<Long> expired =
        oldest(
            state,
            -1,
            horizons.evidence(),
            " AND sequence " + (inUse ? "< " : "<= ") + through + NOT_HELD);
    if (expired.isEmpty()) {
      return;
    }
    for (String table : List.of("rise", "sample")) {
      sql.execute(
          "DELETE FROM " + table + " WHERE" + OWN + "AND sequence IN (?)", state.names(), expired);
    }
    sql.execute(
        "DELETE FROM thinned WHERE"
            + OWN
            + "AND NOT EXISTS (SELECT 1 FROM sample WHERE"
            + OWN
            + ")",
        state.names());
  }
}
