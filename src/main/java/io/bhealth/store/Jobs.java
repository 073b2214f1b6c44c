package io.bhealth.store;

import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.model.RunRef;
import io.bhealth.model.json.Fields;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The jobs that hosts have reported, and what LSF says of them. */
public final class Jobs {
  /** How often LSF may not know a job before it is asked no more. */
  private static final int QUESTIONS = 3;

  private final Sql sql;

  Jobs(Sql sql) {
    this.sql = sql;
  }

  /** Each use of an id and index, latest first. */
  public List<JobRow> uses(JobId id) {
    return list("job_id = ? AND job_index = ? ORDER BY first_time DESC", id.id(), id.index());
  }

  public boolean isUsed(JobId id) {
    return sql.exists(
        "SELECT 1 FROM job WHERE job_id = ? AND job_index = ? LIMIT 1", id.id(), id.index());
  }

  /** Each use of an id with any index: by index, then latest first. */
  public List<JobRow> elements(long id) {
    return list("job_id = ? ORDER BY job_index, first_time DESC", id);
  }

  /** Starts a new use of an id. LSF's answers are about the latest, so earlier ones ask no more. */
  public long add(JobId id, Instant time) {

    sql.execute(
        "UPDATE job SET questions_left = 0 WHERE job_id = ? AND job_index = ? AND first_time < ?",
        id.id(),
        id.index(),
        time);
    return insert(id, time, time, Instant.EPOCH, 0);
  }

  /** Adds a job whose id has had no use, with its first record noted. */
  public long addFirstUse(JobId id, Instant from, Instant to, Instant received) {
    return insert(id, from, to, received, QUESTIONS);
  }

  private long insert(JobId id, Instant from, Instant to, Instant received, int questions) {
    return sql.one(
        "INSERT INTO job (job_id, job_index, first_time, last_time, received, questions_left, stale) VALUES (?, ?, ?, ?, ?, ?, 1) RETURNING id",
        Sql.NUMBER,
        id.id(),
        id.index(),
        from,
        to,
        received,
        questions);
  }

  /** Notes a record of the job. Only the latest use of an id is worth asking LSF about. */
  public void touch(long key, Instant from, Instant to, Instant received) {
    touch(key, from, to, received, true);
  }

  /** The same, where {@code ask} can rule the question out. */
  public void touch(long key, Instant from, Instant to, Instant received, boolean ask) {

    sql.execute(
        """
        UPDATE job SET first_time = CASE WHEN first_time < ? THEN first_time ELSE ? END,
          last_time = CASE WHEN last_time > ? THEN last_time ELSE ? END, received = ?, stale = 1,
          questions_left = CASE WHEN EXISTS (SELECT 1 FROM job later WHERE later.job_id = job.job_id AND later.job_index = job.job_index
            AND later.first_time > job.first_time AND later.first_time >= ?) THEN 0 ELSE ? END
        WHERE id = ?
        """,
        from,
        from,
        to,
        to,
        received,
        from,
        ask ? QUESTIONS : 0,
        key);
  }

  /** The jobs that LSF has not yet shown as finished. */
  public List<JobRow> inQuestion() {
    return list("questions_left > 0 ORDER BY id");
  }

  /**
   * Stores what LSF said when asked at some time. A record that came since keeps the question open.
   */
  public void answer(JobRow job, LsfJob lsf, Instant asked) {
    sql.execute(
        """
        UPDATE job SET owner = ?, queue = ?, name = ?, status = ?, hosts = ?,
          stdout_path = COALESCE(?, stdout_path), stderr_path = COALESCE(?, stderr_path),
          answered = ?, last_running = COALESCE(?, last_running),
          questions_left = CASE WHEN received = ? THEN 0 ELSE questions_left END, stale = COALESCE(?, stale)
        WHERE id = ?
        """,
        lsf.user(),
        lsf.queue(),
        lsf.name(),
        lsf.status(),
        Columns.text(lsf.hosts()),
        lsf.files().stdout(),
        lsf.files().stderr(),
        asked,
        lsf.isRunning() ? asked : null,
        lsf.isFinished() ? job.received() : null,
        lsf.equals(job.lsf()) && lsf.isRunning() ? null : 1,
        job.key());
  }

  public void noAnswer(JobRow job) {
    sql.execute(
        "UPDATE job SET questions_left = questions_left - 1 WHERE id = ? AND questions_left > 0",
        job.key());
  }

  /** Has the jobs with a run open on a host judged again. */
  public void markStale(RecordKey record, List<RunRef> runs) {
    for (RunRef run : runs) {
      sql.execute(
          "UPDATE job SET stale = 1 WHERE id = (SELECT job FROM run WHERE"
              + RecordKey.MATCHES
              + ")",
          record.at(run.sequence()).arguments());
    }
  }

  /** Has the jobs that ran since some time judged again: those on some hosts, or on several. */
  public void markStaleSince(Instant since, Set<String> hosts, boolean allParallelJobs) {
    sql.execute(
        """
            UPDATE job SET stale = 1
            WHERE id IN (SELECT id FROM job WHERE last_time >= ? UNION SELECT id FROM job WHERE running = 1)
              AND ((? = 1 AND host_count > 1)
                OR EXISTS (SELECT 1 FROM run WHERE run.job = job.id AND run.host IN (?)))
            """,
        since,
        allParallelJobs,
        hosts);
  }

  public Optional<JobRow> find(long key) {
    return list("id = ?", key).stream().findFirst();
  }

  /** The jobs whose summary is out of date. */
  public List<JobRow> stale(int limit) {
    return list("stale = 1 ORDER BY id LIMIT ?", limit);
  }

  /** The first of those, until they have so many runs. A job counts as two at least. */
  List<JobRow> staleWithin(int mostRuns) {
    int jobs = 0;
    int runs = 0;
    for (int own :
        sql.list(
            "SELECT (SELECT COUNT(*) FROM run WHERE run.job = job.id) FROM job WHERE stale = 1 ORDER BY id LIMIT ?",
            row -> row.getInt(1),
            mostRuns / 2)) {
      if (runs < mostRuns) {
        jobs++;
        runs += Math.max(2, own);
      }
    }
    return stale(jobs);
  }

  private List<JobRow> list(String condition, Object... arguments) {
    return sql.list("SELECT * FROM job WHERE " + condition, Jobs::read, arguments);
  }

  private static JobRow read(ResultSet row) throws SQLException {
    JobId id = new JobId(row.getLong("job_id"), row.getInt("job_index"));
    LsfJob lsf = null;
    if (row.getString("owner") != null) {
      Fields slots = Columns.table(row, "hosts");
      Map<String, Integer> hosts = new LinkedHashMap<>();
      slots.names().forEach(host -> hosts.put(host, slots.integer(host)));
      lsf =
          new LsfJob(
              id,
              row.getString("owner"),
              row.getString("queue"),
              row.getString("name"),
              row.getString("status"),
              hosts,
              new JobFiles(row.getString("stdout_path"), row.getString("stderr_path")));
    }
    return new JobRow(
        row.getLong("id"),
        id,
        Columns.time(row, "first_time"),
        Columns.time(row, "last_time"),
        Columns.time(row, "received"),
        lsf,
        Columns.timeOrNull(row, "answered"),
        Columns.timeOrNull(row, "last_running"),
        JobExpiry.hasLostDetail(row.getInt("aged")));
  }

  /** Whether there is such a job, or an array with such an id. */
  public boolean isKnown(JobId job) {
    return sql.exists(
        "SELECT 1 FROM job WHERE job_id = ? AND ? IN (0, job_index) LIMIT 1",
        job.id(),
        job.index());
  }
}
