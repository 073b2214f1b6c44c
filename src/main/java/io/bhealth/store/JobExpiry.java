package io.bhealth.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ages the jobs that are over. One with a finding stays whole until it goes. Any other loses its
 * counters first, and later its row.
 */
final class JobExpiry {
  // The values of job.aged.
  static final int YOUNG = 0;
  static final int SUMMARY = 1;
  static final int WHOLE = 2;
  static final int SUMMARY_IN_ARRAY = 3;

  private static final int JOBS = 250;
  private static final int RUNS = 1_000;
  private static final String RUN_COLUMNS =
      "host, state_id, sequence, job, caller, privileged, state, time, received, end_sequence, set_aside";

  private final Sql sql;
  private final Horizons horizons;

  JobExpiry(Sql sql, Horizons horizons) {
    this.sql = sql;
    this.horizons = horizons;
  }

  boolean step() {
    return withSome(YOUNG, horizons.detail(), this::age)
        || withSome(SUMMARY, horizons.jobs(), this::removeUnlessInTroubledArray)
        || withSome(WHOLE, horizons.findings(), this::remove)
        || withSome(SUMMARY_IN_ARRAY, horizons.findings(), this::remove);
  }

  static boolean hasLostDetail(int aged) {
    return aged == SUMMARY || aged == SUMMARY_IN_ARRAY;
  }

  private boolean withSome(int aged, long before, Consumer<List<Long>> action) {
    List<long[]> due =
        sql.list(
            "SELECT id, host_count FROM job WHERE aged + 0 = ? AND received < ? AND stale = 0 AND (running = 0 OR verdict IS NULL) AND (questions_left = 0 OR COALESCE(answered, 0) < ?) ORDER BY received LIMIT ?",
            row -> new long[] {row.getLong(1), row.getLong(2)},
            aged,
            before,
            before,
            JOBS);
    List<Long> jobs = new ArrayList<>();
    for (long runs = 0; jobs.size() < due.size() && runs < RUNS; ) {
      long[] job = due.get(jobs.size());
      jobs.add(job[0]);
      runs += job[1];
    }
    if (!jobs.isEmpty()) {
      action.accept(jobs);
    }
    return !jobs.isEmpty();
  }

  private void age(List<Long> jobs) {
    // A job's report takes in the other uses of its id, such as its run before a requeue.
    List<Long> notable =
        select(
            """
            SELECT id FROM job WHERE id IN (:jobs) AND (
              EXISTS (SELECT 1 FROM job same JOIN job_finding f ON f.job = same.id
                WHERE same.job_id = job.job_id AND same.job_index = job.job_index)
              OR EXISTS (SELECT 1 FROM run WHERE run.job = job.id AND refusal IS NOT NULL))
            """,
            jobs);
    List<Long> plain = jobs.stream().filter(job -> !notable.contains(job)).toList();
    // Samples that were held for these jobs are looked at again.
    update(
        """
        UPDATE thinned SET resume = (SELECT MIN(CASE WHEN h.sequence < thinned.resume THEN h.sequence ELSE thinned.resume END)
          FROM held_run h WHERE h.job IN (:jobs) AND h.host = thinned.host AND h.state_id = thinned.state_id)
        WHERE (host, state_id) IN (SELECT host, state_id FROM held_run WHERE job IN (:jobs))
        """,
        jobs);
    keepWhole(notable);
    dropDetail(plain);
  }

  private void keepWhole(List<Long> jobs) {
    mark(jobs, WHOLE);
    update(
        "UPDATE held_run SET last_sequence = (SELECT "
            + SampleExpiry.LAST_NEEDED
            + " FROM run JOIN job ON job.id = run.job WHERE run.host = held_run.host AND run.state_id = held_run.state_id AND run.sequence = held_run.sequence) WHERE job IN (:jobs)",
        jobs);
    jobs.forEach(new SweepExpiry(sql, horizons)::keepFor);
  }

  private void dropDetail(List<Long> jobs) {
    if (jobs.isEmpty()) {
      return;
    }
    mark(jobs, SUMMARY);
    update("DELETE FROM held_run WHERE job IN (:jobs)", jobs);
    update("UPDATE sampled_run SET body = NULL, awaits = 0 WHERE job IN (:jobs)", jobs);
    // Emptying the bodies in place would free none of SQLite's pages.
    List<List<@Nullable Object>> runs =
        sql.list("SELECT " + RUN_COLUMNS + " FROM run WHERE job IN (?)", Columns::all, jobs);
    update("DELETE FROM run WHERE job IN (:jobs)", jobs);
    runs.forEach(run -> sql.execute("INSERT INTO run (" + RUN_COLUMNS + ") VALUES (?)", run));
  }

  /** An array that had lost its clean elements would look as if all of it had failed. */
  private void removeUnlessInTroubledArray(List<Long> jobs) {
    List<Long> elements =
        select(
            """
            SELECT id FROM job WHERE id IN (:jobs) AND job_index + 0 > 0 AND job_id + 0 IN (
              SELECT other.job_id FROM job other
              WHERE other.job_id IN (SELECT job_id FROM job WHERE id IN (:jobs) AND job_index + 0 > 0)
                AND EXISTS (SELECT 1 FROM job_finding f WHERE f.job = other.id))
            """,
            jobs);
    mark(elements, SUMMARY_IN_ARRAY);
    remove(jobs.stream().filter(job -> !elements.contains(job)).toList());
  }

  private void remove(List<Long> jobs) {
    for (String table : List.of("held_run", "job_finding", "run", "sampled_run")) {
      update("DELETE FROM " + table + " WHERE job IN (:jobs)", jobs);
    }
    update("DELETE FROM job WHERE id IN (:jobs)", jobs);
  }

  private void mark(List<Long> jobs, int aged) {
    update("UPDATE job SET aged = " + aged + " WHERE id IN (:jobs)", jobs);
  }

  private List<Long> select(String query, List<Long> jobs) {
    return sql.list(query, Sql.NUMBER, Map.of("jobs", jobs));
  }

  private void update(String statement, List<Long> jobs) {
    if (!jobs.isEmpty()) {
      sql.execute(statement, Map.of("jobs", jobs));
    }
  }
}
