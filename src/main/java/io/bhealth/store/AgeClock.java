package io.bhealth.store;

import io.bhealth.model.RetentionPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Measures age in the time that the poller has run. A jump of its clock, or an outage, counts as a
 * day at most, so that neither empties the store.
 */
final class AgeClock {
  private static final long LONGEST_STEP = Duration.ofDays(1).toMillis();

  private record Mark(long id, long running, long time) {
    long offset() {
      return time - running;
    }
  }

  private final Sql sql;

  AgeClock(Sql sql) {
    this.sql = sql;
  }

  Horizons advance(Instant instant, RetentionPolicy policy) {
    long now = instant.toEpochMilli();
    List<Mark> marks = marks("1 = 1 ORDER BY id DESC LIMIT 2");
    long running = 0;
    if (!marks.isEmpty()) {
      Mark last = marks.get(0);
      running = last.running() + Math.max(0, Math.min(LONGEST_STEP, now - last.time()));
      if (marks.size() == 2 && marks.get(1).offset() == last.offset()) {
        sql.execute("DELETE FROM clock_mark WHERE id = ?", last.id());
      }
    }
    sql.execute("INSERT INTO clock_mark (running, time) VALUES (?, ?)", running, now);
    sql.execute(
        "DELETE FROM clock_mark WHERE id < (SELECT MAX(id) FROM clock_mark WHERE running < ?)",
        running - policy.findings().toMillis());
    return new Horizons(
        now,
        before(now, running, policy.detail()),
        before(now, running, policy.jobs()),
        before(now, running, policy.findings()));
  }

  /** What the clock showed so much running time ago, unless that is later than it now implies. */
  private long before(long now, long running, Duration age) {
    long then = running - age.toMillis();
    Mark mark =
        marks("running <= ? ORDER BY id DESC LIMIT 1", then).stream()
            .findFirst()
            .orElseGet(() -> marks("1 = 1 ORDER BY id LIMIT 1").get(0));
    return Math.min(now - age.toMillis(), then + mark.offset());
  }

  private List<Mark> marks(String condition, Object... arguments) {
    return sql.list(
        "SELECT id, running, time FROM clock_mark WHERE " + condition,
        row -> new Mark(row.getLong(1), row.getLong(2), row.getLong(3)),
        arguments);
  }
}
