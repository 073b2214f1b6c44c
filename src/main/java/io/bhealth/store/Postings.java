package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which jobs have had their verdict posted. */
public final class Postings {
  /** A job whose verdict can be posted. */
  public record Due(long key, JobId job, Verdict verdict, @Nullable String headline) {}

  private static final String LATEST_USE =
      """
      NOT EXISTS (SELECT 1 FROM job later
        WHERE later.job_id = job.job_id AND later.job_index = job.job_index AND later.first_time > job.first_time)""";

  private final Sql sql;

  Postings(Sql sql) {
    this.sql = sql;
  }

  /**
   * The ended jobs that LSF knows. One with a record missing is due only once LSF has finished it
   * and its hosts have had their time, since that record could change its verdict. Idle jobs may be
   * most of all, and come last.
   *
   * @param oldest jobs whose last record came earlier are passed over
   * @param quietSince a missing record is given up if none has come since then
   */
  public List<Due> due(Set<Verdict> verdicts, Instant oldest, Instant quietSince, int limit) {
    List<Due> due = new ArrayList<>(due("outcome <> 'clean'", verdicts, oldest, quietSince, limit));
    if (verdicts.contains(Verdict.CLEAN) && due.size() < limit) {
      // Clean jobs are in no index of those to post. Their ends are by their hosts' clocks.
      String lately = "end_time >= " + oldest.minus(Duration.ofHours(1)).toEpochMilli();
      due.addAll(due(lately, Set.of(Verdict.CLEAN), oldest, quietSince, limit - due.size()));
    }
    return due;
  }

  /** The running jobs that LSF knows, and that have not been told of the verdict that they have. */
  @Internal
  public List<Due> dueWhileRunning(Set<Verdict> verdicts, int limit) {
    return sql.list(
        """
        SELECT id, job_id, job_index, outcome AS verdict, headline FROM job
        WHERE running = 1 AND outcome || '' IN (?) AND owner || '' <> '' AND outcome <> COALESCE(posted_early, '') AND stale = 0 AND %s
        ORDER BY failed_posts, id LIMIT ?
        """
            .formatted(LATEST_USE),
        Postings::read,
        verdicts,
        limit);
  }

  @Internal
  public void markPostedWhileRunning(Due job) {
    sql.execute("UPDATE job SET posted_early = ? WHERE id = ?", job.verdict(), job.key());
  }

  private List<Due> due(
      String indexed, Set<Verdict> verdicts, Instant oldest, Instant quietSince, int limit) {
    return sql.list(
        """
        SELECT id, job_id, job_index, outcome AS verdict, headline FROM job
        WHERE posted = 0 AND %s AND received >= ? AND outcome || '' IN (?)
          AND running = 0 AND stale = 0 AND owner IS NOT NULL
          AND ((received <= ? AND status IN ('DONE', 'EXIT'))
            OR (job.verdict <> 'incomplete' AND NOT EXISTS
              (SELECT 1 FROM run WHERE run.job = job.id AND (run.state = 'no-end' OR run.refusal IS NOT NULL))))
          AND %s
        ORDER BY outcome = 'idle', failed_posts, received, id LIMIT ?
        """
            .formatted(indexed, LATEST_USE),
        Postings::read,
        oldest,
        verdicts,
        quietSince,
        limit);
  }

  private static Due read(ResultSet row) throws SQLException {
    return new Due(
        row.getLong("id"),
        new JobId(row.getLong("job_id"), row.getInt("job_index")),
        Labels.parse(Verdict.class, row.getString("verdict")),
        row.getString("headline"));
  }

  public void markPosted(Due job) {
    sql.execute("UPDATE job SET posted = 1 WHERE id = ?", job.key());
  }

  /** It goes to the back of the queue, so that it holds up no other. */
  public void markRefused(Due job) {
    sql.execute(
        "UPDATE job SET posted = 0, posted_early = NULL, failed_posts = failed_posts + 1 WHERE id = ?",
        job.key());
  }
}
