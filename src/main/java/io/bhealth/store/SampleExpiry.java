package io.bhealth.store;

import io.bhealth.judge.suspects.Days;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.Update;

/**
 * Thins each host's samples in the order of their sequence, which no clock can upset. The last
 * expired one stays: the next record is counted from it, and {@code replay} starts from it. So do
 * those with a rise or a link change, until these expire, and those that a job still needs.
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
    <S extends SqlStatement<S>> S bind(S statement) {
      return statement.bind("host", host).bind("state", id);
    }
  }

  private record Thinned(long through, long resume) {}

  private final Handle handle;
  private final Horizons horizons;
  private int rowsLeft = ROWS;

  SampleExpiry(Handle handle, Horizons horizons) {
    this.handle = handle;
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
    handle.execute(
        "DELETE FROM watched_day WHERE host = ? AND day < ?",
        host,
        horizons.evidence() / Days.MILLIS);
    // Each port keeps one old change, which tells how it was before the rest.
    handle
        .createUpdate(
            """
            DELETE FROM link_change WHERE host = :host AND time < :old
              AND NOT EXISTS (SELECT 1 FROM sample s WHERE s.host = :host AND s.state_id = link_change.state_id AND s.sequence = link_change.sequence)
              AND EXISTS (SELECT 1 FROM link_change later WHERE later.host = :host AND later.time > link_change.time
                AND later.time < :old AND later.port = link_change.port)
            """)
        .bind("host", host)
        .bind("old", horizons.evidence())
        .execute();
    return true;
  }

  private Optional<State> next(State state) {
    return query(
            state,
            "SELECT state_id FROM sample WHERE host = :host AND state_id > :state ORDER BY state_id LIMIT 1")
        .map((row, unused) -> new State(state.host(), row.getString(1)))
        .findOne();
  }

  private void thin(State state) {
    Thinned before =
        query(state, "SELECT through, resume FROM thinned WHERE" + OWN)
            .map((row, unused) -> new Thinned(row.getLong(1), row.getLong(2)))
            .findOne()
            .orElse(new Thinned(-1, -1));
    List<Long> expired = oldest(state, before.resume(), horizons.detail(), "");
    long through = before.through();
    if (!expired.isEmpty()) {
      long last = expired.get(expired.size() - 1);
      through = Math.max(through, last);
      holdRuns(state, before.through(), through);
      removeUneventful(state, before.resume(), last);
      update(
              state,
              "INSERT INTO thinned VALUES (:host, :state, :through, :resume) ON CONFLICT (host, state_id) DO UPDATE SET through = excluded.through, resume = excluded.resume")
          .bind("through", through)
          .bind("resume", last)
          .execute();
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
    String candidates =
        "SELECT sequence FROM sample WHERE" + OWN + "AND sequence > :after AND" + CAME;
    long young =
        query(state, candidates + "BETWEEN :horizon AND :now ORDER BY sequence LIMIT 1")
            .bind("after", after)
            .bind("horizon", horizon)
            .bind("now", horizons.now())
            .mapTo(long.class)
            .findOne()
            .orElse(Long.MAX_VALUE);
    List<Long> sequences =
        query(
                state,
                candidates
                    + "< :horizon AND sequence < :young"
                    + condition
                    + " ORDER BY sequence LIMIT :rows")
            .bind("after", after)
            .bind("horizon", horizon)
            .bind("young", young)
            .bind("rows", rowsLeft)
            .mapTo(long.class)
            .list();
    rowsLeft -= sequences.size();
    return sequences;
  }

  private void holdRuns(State state, long after, long through) {
    update(
            state,
            "INSERT INTO held_run SELECT run.host, run.state_id, run.sequence, "
                + LAST_NEEDED
                + ", run.job FROM run JOIN job ON job.id = run.job WHERE"
                + OWN
                + "AND run.sequence > :after AND run.sequence <= :through AND job.aged IN (0, 2) ON CONFLICT DO NOTHING")
        .bind("after", after)
        .bind("through", through)
        .execute();
  }

  private void removeUneventful(State state, long from, long before) {
    String range = " FROM sample WHERE" + OWN + "AND sequence >= :from AND sequence < :before";
    update(
            state,
            "INSERT INTO watched_day SELECT DISTINCT host, time / "
                + Days.MILLIS
                + range
                + " ON CONFLICT DO NOTHING")
        .bind("from", from)
        .bind("before", before)
        .execute();
    update(
            state,
            "DELETE"
                + range
                + NOT_HELD
                + """
                AND sequence NOT IN (SELECT sequence FROM rise WHERE %1$s AND sequence >= :from AND sequence < :before)
                AND sequence NOT IN (SELECT sequence FROM link_change WHERE %1$s)
                """
                    .formatted(OWN))
        .bind("from", from)
        .bind("before", before)
        .execute();
  }

  /** A state that its host has left behind goes whole in the end. */
  private void removeEvidence(State state, long through) {
    boolean inUse =
        query(
                state,
                "SELECT 1 FROM host WHERE name = :host AND state_id = :state UNION SELECT 1 FROM (SELECT 1 FROM sample WHERE"
                    + OWN
                    + "AND sequence > :through LIMIT 1) later")
            .bind("through", through)
            .mapTo(int.class)
            .findOne()
            .isPresent();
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
      update(state, "DELETE FROM " + table + " WHERE" + OWN + "AND sequence IN (<expired>)")
          .bindList("expired", expired)
          .execute();
    }
    update(
            state,
            "DELETE FROM thinned WHERE"
                + OWN
                + "AND NOT EXISTS (SELECT 1 FROM sample WHERE"
                + OWN
                + ")")
        .execute();
  }

  private Query query(State state, String sql) {
    return state.bind(handle.createQuery(sql));
  }

  private Update update(State state, String sql) {
    return state.bind(handle.createUpdate(sql));
  }
}
