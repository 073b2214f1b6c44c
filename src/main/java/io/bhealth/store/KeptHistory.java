package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.RetentionPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How far back the store is whole, so that a report can tell a quiet period from one that is not on
 * record.
 */
@Internal
public final class KeptHistory {
  /**
   * Hooks and sweeps may be set up a little before the poller. Anything older is a wrong clock, or
   * an import.
   */
  private static final Duration SETTING_UP = Duration.ofDays(1);

  private final Tables tables;
  private final Sql sql;

  public KeptHistory(Tables tables) {
    this.tables = tables;
    this.sql = tables.sql;
  }

  /** Notes what is about to expire, and saves from it what reports will need. */
  public void beforeExpiry(Horizons horizons) {
    new ClosureSpans(tables).keepEnds(Instant.ofEpochMilli(horizons.now()));
    raise(Facts.Fact.JOBS_KEPT_FROM, horizons.jobs());
    raise(Facts.Fact.FINDINGS_KEPT_FROM, horizons.findings());
  }

  /** The first poll, or the first job or sweep of the day before it; empty if no poller has run. */
  public Optional<Instant> began() {
    return firstPoll()
        .map(poll -> firstRecord(poll.minus(SETTING_UP)).filter(poll::isAfter).orElse(poll));
  }

  private Optional<Instant> firstRecord(Instant since) {
    return sql.find(
        """
        SELECT time FROM (
          SELECT MIN(start_time) AS time FROM job WHERE start_time >= ?
          UNION ALL SELECT MIN(time) FROM sweep WHERE time >= ?) signs
        WHERE time IS NOT NULL ORDER BY time LIMIT 1
        """,
        row -> Columns.time(row, "time"),
        since,
        since);
  }

  private Optional<Instant> firstPoll() {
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
    return find(Facts.Fact.JOBS_KEPT_FROM)
        .map(Instant::ofEpochMilli)
        .orElse(now.minus(policy.jobs()));
  }

  /** The same for decisions and findings. */
  public Instant findingsFrom(RetentionPolicy policy, Instant now) {
    return find(Facts.Fact.FINDINGS_KEPT_FROM)
        .map(Instant::ofEpochMilli)
        .orElse(now.minus(policy.findings()));
  }

  private Optional<Long> find(Facts.Fact mark) {
    return tables.facts().find(mark).map(Long::valueOf);
  }

  /** A mark only rises: a longer retention brings nothing back. */
  private void raise(Facts.Fact mark, long time) {
    tables.facts().put(mark, Long.toString(Math.max(time, find(mark).orElse(time))));
  }
}
