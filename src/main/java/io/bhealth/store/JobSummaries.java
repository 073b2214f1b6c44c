package io.bhealth.store;

import io.bhealth.judge.Dispatch;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The verdicts and findings that the poller keeps up to date, so that lists need judge nothing. */
public final class JobSummaries {
  /** A finding, and the job that it touched. */
  public record Touch(JobSummary job, Finding finding) {}

  private final Sql sql;

  private final Tables tables;

  JobSummaries(Tables tables) {
    this.tables = tables;
    this.sql = tables.sql;
  }

  /** Stores the verdict of a job's latest dispatch, and the findings of all. */
  public void put(JobRow job, List<Dispatch> dispatches) {
    tables.judgements().put(Map.of(job, dispatches), Map.of(), null);
  }

  /** Latest start first. */
  public List<JobSummary> list(JobFilter filter) {
    Map<String, Object> clauses = filter.clauses();
    clauses.put(" ORDER BY start_time DESC, id DESC LIMIT ?", filter.limit());
    clauses.put(" OFFSET ?", filter.offset());
    return sql.list(
        "SELECT * FROM job WHERE start_time IS NOT NULL" + String.join("", clauses.keySet()),
        JobSummaries::read,
        clauses.values().toArray());
  }

  /** The same, with one row for all of an array's elements that the filter lets through. */
  @Internal
  public List<ListedJob> folded(JobFilter filter) {
    return new ArrayFolding(sql, filter).rows();
  }

  /** The hosts with a finding in any run of any job under an id. */
  @Internal
  public List<String> hostsWithFindings(long id) {
    return sql.list(
        "SELECT DISTINCT f.host FROM job JOIN job_finding f ON f.job = job.id WHERE job_id = ? AND f.host || '' <> ''",
        Sql.TEXT,
        id);
  }

  /** The findings on a host in jobs that ran since some time, latest first. */
  public List<Touch> touching(String host, Instant since, int limit) {
    return sql.list(
        "SELECT job.*, f.host, f.body FROM job_finding f JOIN job ON job.id = f.job WHERE f.host = ? AND f.time >= ? ORDER BY f.time DESC, f.job DESC, f.body LIMIT ?",
        row -> new Touch(read(row), DamagedException.finding(row)),
        host,
        since,
        limit);
  }

  /** By key, the summaries under an id, of any index, that need no judging again. */
  public Map<Long, JobSummary> upToDate(long id) {
    Map<Long, JobSummary> summaries = new HashMap<>();
    sql.forEach(
        "SELECT * FROM job WHERE job_id = ? AND stale = 0 AND verdict IS NOT NULL",
        row -> summaries.put(row.getLong("id"), read(row)),
        id);
    return summaries;
  }

  /** By key, the findings of the run that speaks for each job under an id. */
  public Map<Long, List<Finding>> latestFindings(long id) {
    return sql.grouped(
        "SELECT f.job, f.host, f.body FROM job JOIN job_finding f ON f.job = job.id WHERE job_id = ? AND f.dispatch = telling AND (telling > 0 OR f.time = job.end_time) ORDER BY f.job, f.body",
        Sql.NUMBER,
        row -> DamagedException.finding(row),
        id);
  }

  static JobSummary read(ResultSet row) throws SQLException {
    return new JobSummary(
        new JobId(row.getLong("job_id"), row.getInt("job_index")),
        row.getString("owner"),
        row.getString("queue"),
        row.getString("name"),
        row.getString("status"),
        Labels.parse(Verdict.class, row.getString("verdict")),
        row.getInt("running") == 1,
        Columns.time(row, "start_time"),
        Columns.time(row, "end_time"),
        row.getInt("host_count"),
        row.getString("headline"),
        row.getString("outcome"));
  }

  /** How many of the jobs that have ended since some time have each verdict. */
  public Map<Verdict, Long> verdictsSince(Instant since) {
    return countsSince("verdict", since);
  }

  /** The same by the verdicts that they are listed under, and without those that were refused. */
  @Internal
  public Map<Verdict, Long> listedSince(Instant since) {
    return countsSince("outcome", since);
  }

  private Map<Verdict, Long> countsSince(String column, Instant since) {
    Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
    sql.forEach(
        "SELECT %1$s || '', COUNT(*) FROM job WHERE end_time >= ? AND running = 0 AND %1$s || '' <> 'refused' GROUP BY %1$s || ''"
            .formatted(column),
        row -> counts.put(Labels.parse(Verdict.class, row.getString(1)), row.getLong(2)),
        since);
    return counts;
  }
}
