package io.bhealth.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostAssessment;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the evaluator has said of hosts, jobs and cables, and what waits for it. */
@Internal
public final class Judgements {
  /** In place of the policy of a job that could not be judged. */
  private static final String FAILED = "none";

  private final Tables tables;
  private final Sql sql;

  Judgements(Tables tables) {
    this.tables = tables;
    this.sql = tables.sql;
  }

  public void put(String host, HostAssessment assessment, String policy, Instant now) {
    Map<String, Object> json = AssessmentJson.write(assessment);
    sql.execute(
        "UPDATE host SET attention = 0, findings = ?, bears_on_closing = ?, policy = ?, judged = ? WHERE name = ?",
        json.isEmpty() ? null : Columns.text(json),
        assessment.bearsOnClosing(),
        policy,
        now,
        host);
  }

  /** Of one host or all. Those with nothing to show are left out. */
  public Map<String, HostAssessment> ofHosts(@Nullable String host) {
    Map<String, HostAssessment> stored = new HashMap<>();
    sql.forEach(
        "SELECT name AS host, findings AS body FROM host WHERE findings IS NOT NULL"
            + (host == null ? "" : " AND name = ?"),
        row -> {
          String name = row.getString("host");
          try {
            stored.put(name, DamagedException.decoding("finding", row, AssessmentJson::read));
          } catch (DamagedException e) {
            stored.put(name, HostAssessment.SOUND.plus(e.asFinding()));
          }
        },
        Stream.ofNullable(host).toArray());
    return stored;
  }

  /**
   * The hosts with evidence that has not been judged, and those that a closing round decides on.
   */
  public List<String> hostsBearingOnClosing() {
    return sql.list(
        "SELECT name FROM host WHERE attention = 1 OR bears_on_closing = 1 OR closure IN ('closing', 'ours', 'opening') ORDER BY name",
        Sql.TEXT);
  }

  /** The hosts not judged as they are, and those whose findings may have passed. */
  public List<String> hostsJudgedBefore(Instant time, Instant now) {
    return sql.list(
        "SELECT name FROM host WHERE attention = 1 OR judged = 0 OR (findings IS NOT NULL AND judged NOT BETWEEN ? AND ?) ORDER BY name",
        Sql.TEXT,
        time,
        now);
  }

  /** Their findings stand until then. */
  public void haveAllHostsJudgedAgain() {
    sql.execute("UPDATE host SET judged = 0");
  }

  /** The next jobs with news, up to about so many runs, each with how much news it has had. */
  public Map<JobRow, Long> staleJobs(long afterKey, int mostRuns) {
    return jobs("stale > 0 AND id > ? ORDER BY id", mostRuns, afterKey);
  }

  /**
   * The same for the jobs that another policy judged and that can be judged again, latest first.
   */
  public Map<JobRow, Long> jobsNotJudgedBy(String policy, long beforeKey, int mostRuns) {
    return jobs(
        "id < ? AND COALESCE(policy, '') <> ? AND aged IN (%d, %d) ORDER BY id DESC"
            .formatted(JobExpiry.YOUNG, JobExpiry.WHOLE),
        mostRuns,
        beforeKey,
        policy);
  }

  /** The jobs whose evidence could not be read, latest first. */
  public List<JobId> unjudgedJobs() {
    return sql.list(
        "SELECT job_id, job_index FROM job WHERE verdict = 'incomplete' AND policy = ? ORDER BY id DESC",
        row -> new JobId(row.getLong(1), row.getInt(2)),
        FAILED);
  }

  /** A job's findings by dispatch, latest first; empty unless they cover all its evidence. */
  public Optional<Map<Long, List<Finding>>> of(JobRow job) {
    return sql.exists(
            "SELECT 1 FROM job WHERE id = ? AND stale = 0 AND policy IS NOT NULL", job.key())
        ? Optional.of(
            sql.grouped(
                "SELECT dispatch, body FROM job_finding WHERE job = ? ORDER BY dispatch, place",
                Sql.NUMBER,
                row -> FindingJson.read(Columns.json(row, "body")),
                job.key()))
        : Optional.empty();
  }

  /**
   * Stores the verdict of each job's latest dispatch, and the findings of all.
   *
   * @param news how much news each had when its evidence was read; any since still waits
   */
  public void put(
      Map<JobRow, List<Dispatch>> judged, Map<JobRow, Long> news, @Nullable String policy) {
    sql.execute(
        "DELETE FROM job_finding WHERE job IN (?)",
        judged.keySet().stream().filter(job -> !job.detailExpired()).map(JobRow::key).toList());
    judged.forEach(
        (job, dispatches) ->
            putSummary(job, dispatches, news.getOrDefault(job, Long.MAX_VALUE), policy));
    judged.forEach(this::putFindings);
  }

  public void putCables(SweepRow sweep, String policy, List<Finding> findings) {
    tables
        .facts()
        .put(
            Facts.Fact.CABLE_FINDINGS,
            Columns.text(
                Map.of(
                    "sweep",
                    sweep.id(),
                    "policy",
                    policy,
                    "findings",
                    Json.list(findings, FindingJson::write))));
  }

  /** Empty if that sweep has not been judged. */
  public Optional<List<Finding>> ofCables(SweepRow sweep) {
    return tables
        .facts()
        .find(Facts.Fact.CABLE_FINDINGS)
        .map(text -> Json.read(text.getBytes(UTF_8)))
        .filter(json -> json.amount("sweep") == sweep.id())
        .map(json -> json.list("findings", FindingJson::read));
  }

  private void putSummary(
      JobRow job, List<Dispatch> dispatches, long news, @Nullable String policy) {
    String judged =
        "UPDATE job SET stale = CASE WHEN stale > ? THEN stale - ? ELSE 0 END, policy = ?";
    if (dispatches.isEmpty()) {
      sql.execute(
          judged
              + (job.detailExpired() ? "" : ", verdict = NULL, outcome = NULL, start_time = NULL")
              + " WHERE id = ?",
          news,
          news,
          policy,
          job.key());
      return;
    }
    JobSummary latest = JobSummary.of(dispatches);
    sql.execute(
        judged
            + ", verdict = ?, running = ?, start_time = ?, end_time = ?, host_count = ?, headline = ?, outcome = ?, telling = ? WHERE id = ?",
        news,
        news,
        dispatches.get(0).findings().stream().anyMatch(Unmeasured.NOT_JUDGED::explains)
            ? FAILED
            : policy,
        latest.verdict(),
        latest.running(),
        latest.start(),
        latest.end(),
        latest.hostCount(),
        latest.headline(),
        latest.outcome(),
        Dispatch.mostTelling(dispatches),
        job.key());
  }

  private void putFindings(JobRow job, List<Dispatch> dispatches) {
    for (int dispatch = 0; dispatch < dispatches.size(); dispatch++) {
      Instant end = dispatches.get(dispatch).end();
      int place = 0;
      for (Finding finding : dispatches.get(dispatch).findings()) {
        sql.execute(
            "INSERT INTO job_finding VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            job.key(),
            Objects.requireNonNullElse(finding.host(), ""),
            finding.kind(),
            finding.severity(),
            end,
            Columns.text(FindingJson.write(finding)),
            dispatch,
            place++);
      }
    }
  }

  /** A job counts as two runs at least. */
  private Map<JobRow, Long> jobs(String condition, int mostRuns, Object... arguments) {
    Map<JobRow, Long> jobs = new LinkedHashMap<>();
    long[] runs = {0};
    sql.forEach(
        "SELECT *, (SELECT COUNT(*) FROM run WHERE run.job = job.id) + (SELECT COUNT(*) FROM sampled_run s WHERE s.job = job.id) AS runs FROM job WHERE "
            + condition
            + " LIMIT "
            + mostRuns / 2,
        row -> {
          if (runs[0] < mostRuns) {
            runs[0] += Math.max(2, row.getLong("runs"));
            jobs.put(Jobs.read(row), row.getLong("stale"));
          }
        },
        arguments);
    return jobs;
  }
}
