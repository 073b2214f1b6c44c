package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.RetentionPolicy;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/**
 * Removes what has outlived its retention. Each call does a small, bounded step that leaves every
 * query true, and says whether there may be more.
 */
public final class Expiry {
  /** The tables that retention trims. */
  public static final Set<String> TRIMMED =
      Set.of(
          "cable_fault",
          "cable_step",
          "clock_mark",
          "closing_round",
          "congestion_window",
          "decision",
          "dump",
          "exemption",
          "forwarding",
          "held_run",
          "host_change",
          "host_note",
          "host_situation",
          "incident",
          "job",
          "job_finding",
          "link_alert",
          "link_change",
          "link_fault",
          "notice_reading",
          "notice_step",
          "notified_key",
          "observation",
          "rejection",
          "rise",
          "run",
          "sample",
          "sampled_run",
          "sweep",
          "sweep_body",
          "symptom",
          "thinned",
          "trace",
          "verification",
          "watched_day");

  /** The tables that hold the present, and so grow only with the cluster or to a limit. */
  public static final Set<String> PRESENT =
      Set.of(
          "closure_note",
          "expired_decisions",
          "fact",
          "host",
          "host_cable",
          "host_identity",
          "host_port",
          "notification",
          "notify_destination",
          "open_request");

  /** A few rows for each change to opensm.conf, all of which a rollback may need. */
  public static final Set<String> PERMANENT = Set.of("tuning_change");

  private final Sql sql;

  Expiry(Sql sql) {
    this.sql = sql;
  }

  public Horizons horizons(Instant now, RetentionPolicy policy) {
    return new AgeClock(sql).advance(now, policy);
  }

  /**
   * Comes before {@link #samples}, so that {@code replay} never has a round without its records.
   */
  public boolean rounds(Horizons horizons) {
    return new RoundExpiry(sql, horizons).step();
  }

  public boolean jobs(Horizons horizons) {
    return new JobExpiry(sql, horizons).step();
  }

  /** A late sample comes after one that advanced its host, so those tell for all. */
  @Internal
  public List<String> hostsWithOldSamples(Horizons horizons) {
    return sql.list(
        "SELECT name FROM host WHERE EXISTS (SELECT 1 FROM thinned WHERE host = name) OR EXISTS (SELECT 1 FROM sample WHERE host = name AND advanced = 1 AND sample.received < ?) ORDER BY name",
        Sql.TEXT,
        horizons.detail());
  }

  /** Takes the hosts that it has finished off the queue. */
  public boolean samples(Horizons horizons, Queue<String> hosts) {
    return new SampleExpiry(sql, horizons).step(hosts);
  }

  public boolean sweeps(Horizons horizons) {
    return new SweepExpiry(sql, horizons).step();
  }

  public boolean history(Horizons horizons) {
    return new HistoryExpiry(sql, horizons).step();
  }

  @Internal
  public boolean traces(Horizons horizons) {
    return new TraceExpiry(sql, horizons).step();
  }

  /** Whether a record is from a stretch that was counted, and has since been thinned. */
  public boolean hasPassed(RecordKey key) {
    return sql.exists(
        "SELECT 1 FROM thinned WHERE host = ? AND state_id = ? AND through > ?", key.arguments());
  }

  /** The stored verdict of a job whose detail has gone, unless all its runs were set aside. */
  public Optional<JobSummary> summaryOf(JobRow job) {
    return sql.find(
        "SELECT * FROM job WHERE id = ? AND verdict IS NOT NULL", JobSummaries::read, job.key());
  }

  /**
   * For a job that cannot be judged again.
   *
   * @deprecated the evaluator does this
   */
  @Deprecated
  public void keepVerdict(JobRow job) {
    sql.execute("UPDATE job SET stale = 0 WHERE id = ?", job.key());
  }
}
