package io.bhealth.store;

import io.bhealth.judge.Dispatch;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import io.bhealth.model.json.FindingJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** The verdicts and findings that the poller keeps up to date, so that lists need judge nothing. */
public final class JobSummaries {
  /** A finding, and the job that it touched. */
  public record Touch(JobSummary job, Finding finding) {}

  private final Handle handle;

  JobSummaries(Handle handle) {
    this.handle = handle;
  }

  /** Stores the verdict of a job's latest dispatch, and the findings of all. */
  public void put(JobRow job, List<Dispatch> dispatches) {
    Sql.execute(handle, "DELETE FROM job_finding WHERE job = ?", job.key());
    if (dispatches.isEmpty()) {
      handle.execute(
          "UPDATE job SET stale = 0, verdict = NULL, start_time = NULL WHERE id = ?", job.key());
      return;
    }
    Dispatch latest = dispatches.get(0);
    Sql.execute(
        handle,
        "UPDATE job SET stale = 0, verdict = ?, running = ?, start_time = ?, end_time = ?, host_count = ?, headline = ? WHERE id = ?",
        Labels.of(latest.verdict()),
        Columns.flag(latest.isRunning()),
        latest.start().toEpochMilli(),
        latest.end().toEpochMilli(),
        latest.hostCount(),
        latest.findings().stream().findFirst().map(JobSummaries::headline).orElse(null),
        job.key());
    for (Dispatch dispatch : dispatches) {
      long time = dispatch.end().toEpochMilli();
      for (Finding finding : dispatch.findings()) {
        handle.execute(
            "INSERT INTO job_finding VALUES (?, ?, ?, ?, ?, ?)",
            job.key(),
            Objects.requireNonNullElse(finding.host(), ""),
            Labels.of(finding.kind()),
            Labels.of(finding.severity()),
            time,
            Columns.text(FindingJson.write(finding)));
      }
    }
  }

  /** Latest start first. */
  public List<JobSummary> list(JobFilter filter) {
    StringBuilder sql = new StringBuilder("SELECT * FROM job WHERE start_time IS NOT NULL");
    Map<String, Object> arguments =
        new HashMap<>(Map.of("limit", filter.limit(), "offset", filter.offset()));
    if (filter.since() != null) {
      sql.append(" AND (end_time >= :since OR running = 1)");
      arguments.put("since", filter.since().toEpochMilli());
    }
    if (filter.user() != null) {
      sql.append(" AND owner = :user");
      arguments.put("user", filter.user());
    }
    if (filter.host() != null) {
      sql.append(" AND id IN (SELECT job FROM run WHERE host = :host)");
      arguments.put("host", filter.host());
    }
    if (!filter.verdicts().isEmpty()) {
      sql.append(" AND verdict IN (<verdicts>)");
    }
    Query query =
        handle
            .createQuery(sql + " ORDER BY start_time DESC, id DESC LIMIT :limit OFFSET :offset")
            .bindMap(arguments);
    if (!filter.verdicts().isEmpty()) {
      query.bindList("verdicts", filter.verdicts().stream().map(Labels::of).toList());
    }
    return query.map((row, unused) -> read(row)).list();
  }

  /** The findings on a host in jobs that ran since some time, latest first. */
  public List<Touch> touching(String host, Instant since, int limit) {
    return handle
        .select(
            "SELECT job.*, f.body FROM job_finding f JOIN job ON job.id = f.job WHERE f.host = ? AND f.time >= ? ORDER BY f.time DESC, f.job DESC, f.body LIMIT ?",
            host,
            since.toEpochMilli(),
            limit)
        .map((row, unused) -> new Touch(read(row), FindingJson.read(Columns.json(row, "body"))))
        .list();
  }

  /** By key, the summaries under an id, of any index, that need no judging again. */
  public Map<Long, JobSummary> upToDate(long id) {
    return handle
        .select("SELECT * FROM job WHERE job_id = ? AND stale = 0 AND verdict IS NOT NULL", id)
        .map((row, unused) -> Map.entry(row.getLong("id"), read(row)))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** By key, the findings of the latest dispatch of each job under an id. */
  public Map<Long, List<Finding>> latestFindings(long id) {
    return handle
        .select(
            "SELECT f.job, f.body FROM job JOIN job_finding f ON f.job = job.id WHERE job_id = ? AND f.time = job.end_time ORDER BY f.job, f.body",
            id)
        .map(
            (row, unused) ->
                Map.entry(row.getLong("job"), FindingJson.read(Columns.json(row, "body"))))
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  static String headline(Finding finding) {
    return finding.place() + " " + finding.summary();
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
        row.getString("headline"));
  }

  /** How many of the jobs that have ended since some time have each verdict. */
  public Map<Verdict, Long> verdictsSince(Instant since) {
    return handle
        .select(
            "SELECT verdict || '', COUNT(*) FROM job WHERE end_time >= ? AND running = 0 AND verdict IS NOT NULL GROUP BY verdict || ''",
            since.toEpochMilli())
        .map(
            (row, unused) ->
                Map.entry(Labels.parse(Verdict.class, row.getString(1)), row.getLong(2)))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
