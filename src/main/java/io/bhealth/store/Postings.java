package io.bhealth.store;

import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which jobs have had their verdict posted. */
public final class Postings {
  /** A job whose verdict can be posted. */
  public record Due(long key, JobId job, Verdict verdict, @Nullable String headline) {}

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
    return sql.list(
        """
            SELECT id, job_id, job_index, outcome AS verdict, headline FROM job
            WHERE posted = 0 AND outcome <> 'clean' AND received >= ? AND outcome || '' IN (?)
              AND running = 0 AND stale = 0 AND owner IS NOT NULL
              AND ((received <= ? AND status IN ('DONE', 'EXIT'))
                OR (job.verdict <> 'incomplete' AND NOT EXISTS
                  (SELECT 1 FROM run WHERE run.job = job.id AND (run.state = 'no-end' OR run.refusal IS NOT NULL))))
              AND NOT EXISTS (SELECT 1 FROM job later
                WHERE later.job_id = job.job_id AND later.job_index = job.job_index AND later.first_time > job.first_time)
            ORDER BY outcome = 'idle', failed_posts, received, id LIMIT ?
            """,
        row ->
            new Due(
                row.getLong("id"),
                new JobId(row.getLong("job_id"), row.getInt("job_index")),
                Labels.parse(Verdict.class, row.getString("verdict")),
                row.getString("headline")),
        oldest,
        verdicts,
        quietSince,
        limit);
  }

  public void markPosted(Due job) {
    sql.execute("UPDATE job SET posted = 1 WHERE id = ?", job.key());
  }

  /** It goes to the back of the queue, so that it holds up no other. */
  public void markRefused(Due job) {
    sql.execute(
        "UPDATE job SET posted = 0, failed_posts = failed_posts + 1 WHERE id = ?", job.key());
  }
}
