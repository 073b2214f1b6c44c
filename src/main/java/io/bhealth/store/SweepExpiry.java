package io.bhealth.store;

import io.bhealth.judge.suspects.Days;
import java.util.List;
import java.util.Map;

/**
 * Removes old sweeps with their congestion windows. Named ones and the last few stay for good.
 * Dumps, and those that saw a switch restart or a job with a finding, last as findings do.
 */
record SweepExpiry(Sql sql, Horizons horizons) {
  private static final int LAST_KEPT = 10;
  private static final int SWEEPS = 4;

  private record Old(long id, long time, boolean wasNeeded, boolean examined) {}

  /** Keeps the sweeps during a job, and one on either side, for as long as the job. */
  void keepFor(long job) {
    sql.find(
            "SELECT first_time, last_time, end_time, received FROM job WHERE id = ?",
            row ->
                Map.of(
                    "from", row.getLong(1),
                    "to", Math.max(row.getLong(2), row.getLong(3)),
                    "received", row.getLong(4)),
            job)
        .ifPresent(
            times ->
                sql.execute(
                    """
                        UPDATE sweep SET needed = :received WHERE imported = 0 AND COALESCE(needed, 0) < :received
                          AND time >= COALESCE((SELECT MAX(time) FROM sweep WHERE imported = 0 AND time <= :from), :from)
                          AND time <= COALESCE((SELECT MIN(time) FROM sweep WHERE imported = 0 AND time >= :to), :to)
                        """,
                    times));
  }

  boolean step() {
    List<Old> due =
        sql.list(
            """
                WITH old AS (
                  SELECT id, time, needed, examined,
                    COALESCE((SELECT MAX(time) FROM sweep s WHERE imported = 0 AND s.time < sweep.time), 0) AS previous,
                    COALESCE((SELECT MIN(time) FROM sweep s WHERE imported = 0 AND s.time > sweep.time), time) AS following
                  FROM sweep WHERE time < :detail AND name IS NULL AND (needed IS NULL OR needed < :findings)
                    AND ((imported = 0 AND id < (SELECT id FROM sweep WHERE examined = 1 ORDER BY id DESC LIMIT 1 OFFSET :last))
                      OR (imported = 1 AND time < :findings AND id < (SELECT id FROM sweep WHERE imported = 1 ORDER BY id DESC LIMIT 1 OFFSET :last))))
                SELECT id, time, needed, examined FROM old WHERE NOT EXISTS (
                  SELECT 1 FROM job WHERE aged < 1 AND first_time <= following
                    AND (last_time + 0 >= previous OR last_running >= previous
                      OR EXISTS (SELECT 1 FROM run JOIN host ON host.name = run.host
                        WHERE run.job = job.id AND job.running = 1 AND host.time >= previous)))
                ORDER BY time LIMIT :sweeps
                """,
            row ->
                new Old(
                    row.getLong(1), row.getLong(2), row.getObject(3) != null, row.getInt(4) == 1),
            Map.of(
                "detail",
                horizons.detail(),
                "findings",
                horizons.findings(),
                "last",
                LAST_KEPT - 1,
                "sweeps",
                SWEEPS));
    for (Old sweep : due) {
      if (!sweep.wasNeeded() && sawRestart(sweep)) {
        sql.execute("UPDATE sweep SET needed = time WHERE id = ?", sweep.id());
      } else {
        remove(sweep);
      }
    }
    if (!due.isEmpty()) {
      return true;
    }
    sql.execute(
        "DELETE FROM watched_day WHERE host = '' AND day < ?", horizons.evidence() / Days.MILLIS);
    return sql.update(
            "DELETE FROM forwarding WHERE digest IN (SELECT digest FROM forwarding WHERE digest NOT IN (SELECT forwarding FROM sweep WHERE forwarding IS NOT NULL) LIMIT ?)",
            SWEEPS)
        == SWEEPS;
  }

  /** A diff across it must still know that the switch's counters began again. */
  private boolean sawRestart(Old sweep) {
    return !SweepCodec.readRestarted(
            sql.one("SELECT body FROM sweep_body WHERE sweep = ?", Sql.BYTES, sweep.id()))
        .isEmpty();
  }

  private void remove(Old sweep) {
    if (sweep.examined()) {
      sql.execute(
          "INSERT INTO watched_day VALUES ('', ?) ON CONFLICT DO NOTHING",
          sweep.time() / Days.MILLIS);
    }
    sql.execute("DELETE FROM congestion_window WHERE sweep = ?", sweep.id());
    sql.execute("DELETE FROM sweep_body WHERE sweep = ?", sweep.id());
    sql.execute("DELETE FROM sweep WHERE id = ?", sweep.id());
  }
}
