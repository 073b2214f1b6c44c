package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.RetentionPolicy;
import java.time.Instant;
import java.util.Optional;

/**
 * How far back the store is whole, so that a report can tell a quiet period from one that is not on
 * record.
 */
@Internal
public final class KeptHistory {
  /**
   * Rows of the table {@code fact}, in milliseconds. They only rise: a longer retention brings
   * nothing back.
   */
  private enum Mark {
    JOBS_KEPT_FROM,
    FINDINGS_KEPT_FROM
  }

  private final Tables tables;
  private final Sql sql;

  public KeptHistory(Tables tables) {
    this.tables = tables;
    this.sql = tables.sql;
  }

  /** Notes what is about to expire, and saves from it what reports will need. */
  public void beforeExpiry(Horizons horizons) {
    new ClosureSpans(tables).keepEnds(Instant.ofEpochMilli(horizons.now()));
    raise(Mark.JOBS_KEPT_FROM, horizons.jobs());
    raise(Mark.FINDINGS_KEPT_FROM, horizons.findings());
  }

  /** The first sign of a poller; empty if none has run. */
  public Optional<Instant> began() {
    return sql.find(
        """
        SELECT time FROM (
          SELECT MIN(since) AS time FROM host_identity WHERE since > 0
          UNION ALL SELECT MIN(received) FROM host WHERE received > 0
          UNION ALL SELECT MIN(time) FROM closing_round WHERE time > 0
          UNION ALL SELECT MIN(time) FROM clock_mark
          UNION ALL SELECT MIN(time) FROM decision) signs
        WHERE time IS NOT NULL ORDER BY time LIMIT 1
        """,
        row -> Columns.time(row, "time"));
  }

  /**
   * Jobs with no finding may have gone before this. The policy tells where no poller has left word.
   */
  public Instant jobsFrom(RetentionPolicy policy, Instant now) {
    return find(Mark.JOBS_KEPT_FROM).map(Instant::ofEpochMilli).orElse(now.minus(policy.jobs()));
  }

  /** The same for decisions and findings. */
  public Instant findingsFrom(RetentionPolicy policy, Instant now) {
    return find(Mark.FINDINGS_KEPT_FROM)
        .map(Instant::ofEpochMilli)
        .orElse(now.minus(policy.findings()));
  }

  private Optional<Long> find(Mark mark) {
    return sql.find("SELECT value FROM fact WHERE name = ?", Sql.TEXT, mark).map(Long::valueOf);
  }

  private void raise(Mark mark, long time) {
    sql.execute(
        "INSERT INTO fact VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        mark,
        Long.toString(Math.max(time, find(mark).orElse(time))));
  }
}
