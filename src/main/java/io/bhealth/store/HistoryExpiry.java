package io.bhealth.store;

import java.util.List;

/** Removes the old rows of the tables that nothing else rests on. */
record HistoryExpiry(Sql sql, Horizons horizons) {
  private static final int ROWS = 1_000;

  /** More alerts than this wait only if they have long failed to be announced. */
  private static final int MOST_ALERTS = 10_000;

  boolean step() {
    long old = horizons.evidence();
    return decisions()
        || remove("rejection", "time, file_name", "time < ?", horizons.jobs())
        || remove("exemption", "id", "wound_up = 1 AND until_time < ?", old)
        || remove(
            "symptom",
            "host, port, seen, kind, signal",
            "incident IS NULL AND ended IS NOT NULL AND received < ?",
            horizons.detail())
        || remove("symptom", "host, port, seen, kind, signal", "received < ?", old)
        || remove("incident", "id", "grew < ? AND id < (SELECT MAX(id) FROM incident)", old)
        || remove("host_note", "id", "ended < ?", old)
        || remove("host_change", "host, time, kind", "time < ?", old)
        || remove("observation", "host, boot_id, uptime, signal, port, label", "received < ?", old)
        || remove("trace", "host, span, time", "span = " + Traces.DAY + " AND received < ?", old)
        || remove("cable_fault", "cable, host, port, kind, severity", "last_seen < ?", old)
        || remove("notified_key", "name", "resolved < ?", old)
        || remove("link_fault", "fault", "last_seen < ?", old)
        || remove("link_alert", "id", "id <= (SELECT MAX(id) FROM link_alert) - ?", MOST_ALERTS)
        || remove(
            "cable_step",
            "between_switches, to_time",
            "between_switches IN (0, 1) AND to_time < ?",
            old)
        || remove(
            "verification",
            "host, state_id, sequence",
            "began < ? AND host NOT IN (SELECT name FROM host WHERE closure <> 'none')",
            old)
        || remove(
            "dump",
            "id",
            "time < ? AND id < (SELECT MAX(id) FROM dump) AND id <> (SELECT COALESCE(MAX(id), 0) FROM dump WHERE audit IS NOT NULL) AND NOT EXISTS (SELECT 1 FROM sweep WHERE sweep.id = dump.sweep)",
            old)
        // Dumps bring their own dates, and may be old when they are imported.
        || remove("notice_step", "guid, to_time", "to_time < ?", beforeLastDump())
        || remove("notice_reading", "guid", "time < ?", beforeLastDump());
  }

  private long beforeLastDump() {
    long last = sql.one("SELECT COALESCE(MAX(time), 0) FROM dump", Sql.NUMBER);
    return horizons.evidence() - Math.max(0, horizons.now() - last);
  }

  /** A host that is still closed, held or failing keeps the reason. */
  private boolean decisions() {
    List<Long> old =
        sql.list(
            "SELECT id FROM decision WHERE time < ? AND confirmed = 1 AND host NOT IN (SELECT name FROM host WHERE closure <> 'none' OR episode IS NOT NULL) LIMIT ?",
            Sql.NUMBER,
            horizons.evidence(),
            ROWS);
    if (!old.isEmpty()) {
      sql.execute(
          "INSERT INTO expired_decisions SELECT action, COUNT(*) FROM decision WHERE id IN (?) GROUP BY action ON CONFLICT (action) DO UPDATE SET amount = expired_decisions.amount + excluded.amount",
          old);
      sql.execute("DELETE FROM decision WHERE id IN (?)", old);
    }
    return old.size() == ROWS;
  }

  private boolean remove(String table, String key, String condition, long bound) {
    return sql.update(
            "DELETE FROM %1$s WHERE (%2$s) IN (SELECT %2$s FROM %1$s WHERE %3$s LIMIT ?)"
                .formatted(table, key, condition),
            bound,
            ROWS)
        >= ROWS;
  }
}
