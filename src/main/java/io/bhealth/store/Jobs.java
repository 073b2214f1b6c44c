package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.model.RunRef;
import io.bhealth.model.json.Fields;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that hosts have reported, and what LSF says of them. */
public final class Jobs {
  /** How often LSF may not know a job before it is asked no more. */
  private static final int QUESTIONS = 3;

  /** The hooks of one dispatch start within this of each other. */
  private static final Duration ONE_DISPATCH = Duration.ofMinutes(1);

  private final Sql sql;

  private final Memo<JobId, List<JobRow>> uses;
  private long lastKey = -1;

  Jobs(Sql sql) {
    this.sql = sql;
    this.uses =
        Memo.of(
            sql,
            "SELECT * FROM job WHERE job_id = ? AND job_index = ? ORDER BY first_time DESC",
            id -> new Object[] {id.id(), id.index()},
            Jobs::read);
  }

  void readAhead(Stream<JobId> ids) {
    uses.readAhead(ids);
  }

  /** Each use of an id and index, latest first. */
  public List<JobRow> uses(JobId id) {
    return uses.get(id);
  }

  public boolean isUsed(JobId id) {
    return !uses(id).isEmpty();
  }

  /** Each use of an id with any index: by index, then latest first. */
  public List<JobRow> elements(long id) {
    return list("job_id = ? ORDER BY job_index, first_time DESC", id);
  }

  /** Starts a new use of an id. LSF's answers are about the latest, so earlier ones ask no more. */
  public long add(JobId id, Instant time) {

    sql.execute(
        "UPDATE job SET questions_left = 0, stale = stale + unasked, unasked = 0 WHERE job_id = ? AND job_index = ? AND first_time < ?",
        id.id(),
        id.index(),
        time);
    return insert(id, time, time, Instant.EPOCH, 0);
  }

  /** Adds a job whose id has had no use, with its first record noted. */
  public long addFirstUse(JobId id, Instant from, Instant to, Instant received) {
    return insert(id, from, to, received, QUESTIONS);
  }

  /** Writers take turns, so the next key is known without waiting for the database's. */
  private long insert(JobId id, Instant from, Instant to, Instant received, int questions) {
    lastKey =
        1 + (lastKey < 0 ? sql.one("SELECT COALESCE(MAX(id), 0) FROM job", Sql.NUMBER) : lastKey);
    sql.execute(
        "INSERT INTO job (id, job_id, job_index, first_time, last_time, received, questions_left, stale, unasked) VALUES (?, ?, ?, ?, ?, ?, ?, 1, 1)",
        lastKey,
        id.id(),
        id.index(),
        from,
        to,
        received,
        questions);
    JobRow added = new JobRow(lastKey, id, from, to, received, null, null, null, false);
    uses.change(id, known -> latestFirst(Stream.concat(known.stream(), Stream.of(added))));
    return lastKey;
  }

  private static List<JobRow> latestFirst(Stream<JobRow> uses) {
    return uses.sorted(Comparator.comparing(JobRow::firstTime).reversed()).toList();
  }

  /** Notes a record of the job. Only the latest use of an id is worth asking LSF about. */
  public void touch(long key, Instant from, Instant to, Instant received) {
    touch(key, from, to, received, true);
  }

  /** The same, where {@code ask} can rule the question out. */
  public void touch(long key, Instant from, Instant to, Instant received, boolean ask) {
    uses.forgetAll();
    note(key, from, to, received, ask);
  }

  /** The same, for one who knows the job's id. */
  @Internal
  public void touch(JobId id, long key, Instant from, Instant to, Instant received) {
    uses.change(
        id,
        known ->
            latestFirst(
                known.stream()
                    .map(use -> use.key() == key ? use.covering(from, to, received) : use)));
    note(key, from, to, received, true);
  }

  private void note(long key, Instant from, Instant to, Instant received, boolean ask) {

    sql.execute(
        """
        UPDATE job SET first_time = CASE WHEN first_time < ? THEN first_time ELSE ? END,
          last_time = CASE WHEN last_time > ? THEN last_time ELSE ? END, received = ?, stale = stale + 1,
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

  /** LSF's last answer may be about another dispatch than this run's. */
  @Internal
  public void noteNewRun(long key) {
    sql.execute("UPDATE job SET unasked = 1 WHERE id = ? AND unasked + 0 = 0", key);
  }

  /** Those of them with a run that LSF has not been asked about. */
  @Internal
  public List<JobRow> unasked() {
    return list("unasked = 1 AND questions_left + 0 > 0 ORDER BY id");
  }

  /**
   * The jobs that LSF had finished by some time, and of whose last run no host has both the start
   * and the end.
   */
  @Internal
  public List<JobRow> untimed(Instant finishedBy) {
    sql.execute(
        """
        UPDATE job SET length = NULL WHERE length = -1 AND NOT EXISTS (SELECT 1 FROM run lost WHERE lost.job = job.id AND lost.state IN ('no-end', 'no-start')
          AND NOT EXISTS (SELECT 1 FROM run whole WHERE whole.job = job.id AND whole.state = 'ended' AND whole.time > lost.time - ?))
        """,
        ONE_DISPATCH.toMillis());
    return list("length = -1 AND over_by <= ? ORDER BY id", finishedBy);
  }

  /** Stores the length that {@code bhist} gave, if it gave one. */
  @Internal
  public void time(JobRow job, @Nullable Duration length) {
    sql.execute(
        "UPDATE job SET length = ?, stale = stale + 1 WHERE id = ?",
        length == null ? 0 : length.toMillis(),
        job.key());
  }

  /**
   * Makes another job of the runs that began at or after some time. LSF's answers are about that
   * one.
   */
  @Internal
  public JobRow splitAt(JobRow job, Instant time) {
    long later = add(job.id(), time);
    sql.execute(
        "UPDATE held_run SET job = ? WHERE job = ? AND (host, state_id, sequence) IN (SELECT host, state_id, sequence FROM run WHERE job = ? AND time >= ?)",
        later,
        job.key(),
        job.key(),
        time);
    sql.execute("UPDATE run SET job = ? WHERE job = ? AND time >= ?", later, job.key(), time);
    sql.execute(
        "UPDATE job SET last_time = ?, stale = stale + 1 WHERE id = ?",
        time.minusMillis(1),
        job.key());
    touch(later, time, job.lastTime(), job.received());
    return find(later).orElseThrow();
  }

  /**
   * Stores what LSF said when asked at some time. A record that came since keeps the question open.
   */
  public void answer(JobRow job, LsfJob lsf, Instant asked) {
    boolean requeued = job.lsf() != null && job.lsf().wasRequeuedBy(lsf);
    if (requeued && job.lastRunning() != null) {
      sql.execute(
          "UPDATE run SET held_until = ? WHERE job = ? AND state = 'no-end' AND received <= ? AND held_until IS NULL",
          job.lastRunning(),
          job.key(),
          job.lastRunning());
    }
    sql.execute(
        """
        UPDATE job SET owner = ?, queue = ?, name = ?, status = ?, hosts = ?,
          stdout_path = COALESCE(?, stdout_path), stderr_path = COALESCE(?, stderr_path),
          answered = ?, last_running = COALESCE(?, last_running),
          questions_left = CASE WHEN received = ? THEN 0 ELSE questions_left END, stale = stale + unasked + ?,
          unasked = CASE WHEN received = ? THEN 0 ELSE unasked END,
          over_by = CASE WHEN ? = 1 THEN NULL WHEN unasked = 0 AND over_by IS NOT NULL THEN over_by ELSE ? END,
          length = CASE WHEN ? = 0 THEN NULL WHEN unasked = 0 AND length IS NOT NULL THEN length ELSE ? END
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
        lsf.equals(job.lsf()) && lsf.isRunning() && !requeued ? 0 : 1,
        job.received(),
        !lsf.isOver(),
        asked,
        lsf.isFinished(),
        lsf.length() == null ? -1 : lsf.length().toMillis(),
        job.key());
    uses.forget(job.id());
  }

  public void noAnswer(JobRow job) {
    sql.execute(
        "UPDATE job SET questions_left = questions_left - 1, stale = stale + unasked, unasked = 0 WHERE id = ? AND questions_left > 0",
        job.key());
  }

  /** Has the jobs with a run open on a host judged again. */
  public void markStale(RecordKey record, List<RunRef> runs) {
    markStale(record, runs, "1 = 1");
  }

  /** The same for those alone that have a finding on that host, or were last measured long ago. */
  @Internal
  public void markStaleIfNotable(RecordKey record, List<RunRef> runs, Instant measuredBefore) {
    markStale(
        record,
        runs,
        "(end_time + 0 < ? OR (headline IS NOT NULL AND EXISTS (SELECT 1 FROM job_finding f WHERE f.job = job.id AND f.host || '' = ?)))",
        measuredBefore,
        record.host());
  }

  private void markStale(RecordKey record, List<RunRef> runs, String condition, Object... more) {
    if (!runs.isEmpty()) {
      List<Long> sequences = runs.stream().map(RunRef::sequence).toList();
      sql.execute(
          "UPDATE job SET stale = stale + 1 WHERE id IN (SELECT job FROM run WHERE host = ? AND state_id = ? AND sequence IN (?)) AND "
              + condition,
          Stream.concat(Stream.of(record.host(), record.stateId(), sequences), Stream.of(more))
              .toArray());
    }
  }

  /** Has the jobs that ran since some time judged again: those on some hosts, or on several. */
  public void markStaleSince(Instant since, Set<String> hosts, boolean allParallelJobs) {
    markStaleSince(since, hosts, allParallelJobs, 0);
  }

  /**
   * Each job's runs are read once. Seeking each of the hosts in each job would cost their product.
   */
  void markStaleSince(Instant since, Set<String> hosts, boolean allParallelJobs, long butKey) {
    sql.execute(
        """
        UPDATE job SET stale = stale + 1 WHERE id IN (
          SELECT id FROM (SELECT id FROM job WHERE last_time >= ? UNION ALL SELECT id FROM job WHERE running = 1) recent
          WHERE (? = 1 AND EXISTS (SELECT 1 FROM job wide WHERE wide.id = recent.id AND wide.host_count > 1))
            OR EXISTS (SELECT 1 FROM run WHERE run.job = recent.id AND run.host || '' IN (?))
            OR EXISTS (SELECT 1 FROM sampled_run s WHERE s.job = recent.id AND s.host || '' IN (?))) AND id <> ?
        """,
        since,
        allParallelJobs,
        hosts,
        hosts,
        butKey);
  }

  public Optional<JobRow> find(long key) {
    return list("id = ?", key).stream().findFirst();
  }

  /** The jobs whose summary is out of date. */
  public List<JobRow> stale(int limit) {
    return list("stale > 0 ORDER BY id LIMIT ?", limit);
  }

  private List<JobRow> list(String condition, Object... arguments) {
    return sql.list("SELECT * FROM job WHERE " + condition, Jobs::read, arguments);
  }

  /** A damaged list leaves its job with a host that nothing is known of. */
  private static Map<String, Integer> slots(ResultSet row) throws SQLException {
    try {
      Fields slots = Columns.table(row, "hosts");
      Map<String, Integer> hosts = new LinkedHashMap<>();
      slots.names().forEach(host -> hosts.put(host, slots.integer(host)));
      return hosts;
    } catch (IllegalArgumentException damaged) {
      return Map.of("(damaged list of hosts)", 0);
    }
  }

  static JobRow read(ResultSet row) throws SQLException {
    JobId id = new JobId(row.getLong("job_id"), row.getInt("job_index"));
    LsfJob lsf = null;
    if (row.getString("owner") != null) {
      Map<String, Integer> hosts = slots(row);
      lsf =
          new LsfJob(
              id,
              row.getString("owner"),
              row.getString("queue"),
              row.getString("name"),
              row.getString("status"),
              hosts,
              new JobFiles(row.getString("stdout_path"), row.getString("stderr_path")),
              row.getLong("length") > 0 ? Duration.ofMillis(row.getLong("length")) : null);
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
        JobExpiry.hasLostDetail(row.getInt("aged")),
        Columns.timeOrNull(row, "over_by"),
        row.getInt("unasked") == 1 && row.getInt("questions_left") > 0);
  }

  /** Whether there is such a job, or an array with such an id. */
  public boolean isKnown(JobId job) {
    return sql.exists(
        "SELECT 1 FROM job WHERE job_id = ? AND ? IN (0, job_index) LIMIT 1",
        job.id(),
        job.index());
  }
}
