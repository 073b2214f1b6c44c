package io.bhealth.store;

import io.bhealth.judge.Dispatch;
import io.bhealth.model.LinkChange;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.model.json.SampleJson;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What happened on the hosts of one dispatch around its time. Every answer has a bounded size. */
public final class Surroundings {
  /** An error counter's rise on one or more of the hosts. */
  public record Errors(String counter, long amount, Instant from, Instant to) {}

  /** A link change, and its host. */
  public record Change(String host, LinkChange change) {}

  /** Another job, and on how many of the hosts it was the one next to this. */
  public record Adjacent(JobSummary job, int hosts) {}

  private static final String OWN_RUNS =
      """
      (SELECT run.host, run.state_id, run.sequence, run.end_sequence, run.job FROM job JOIN run ON run.job = job.id
       WHERE job_id = :id AND job_index = :index AND run.time BETWEEN :start AND :end) own
      """;
  private static final String IN_PERIOD =
      " host IN (SELECT host FROM " + OWN_RUNS + ") AND time > ? AND time <= ? ";
  private static final int MOST_RISES = 2_000;

  private final Sql sql;
  private final Map<String, Object> dispatch;

  Surroundings(Sql sql, Dispatch dispatch) {
    this.sql = sql;
    this.dispatch =
        Map.of(
            "id",
            dispatch.id().id(),
            "index",
            dispatch.id().index(),
            "start",
            dispatch.start(),
            "end",
            dispatch.end());
  }

  /** Each rise with its own window; or, if there are very many, their sums by step. */
  public List<Errors> errors(Instant from, Instant to, Duration step) {
    List<Rise> rises =
        DamagedException.skipping(
            sql,
            "SELECT host, body FROM rise WHERE" + IN_PERIOD + "ORDER BY time, host, body LIMIT ?",
            Rises::read,
            dispatch,
            from,
            to,
            MOST_RISES);
    if (rises.size() < MOST_RISES) {
      return rises.stream()
          .map(
              rise ->
                  new Errors(
                      rise.counter(),
                      rise.amount(),
                      rise.from().onClockOf(rise.to()),
                      rise.to().time()))
          .toList();
    }
    return sql.list(
        "SELECT counter, (time - ? - 1) / ?, SUM(amount) FROM rise WHERE"
            + IN_PERIOD
            + "GROUP BY 1, 2 ORDER BY 1, 2",
        row -> {
          Instant start = from.plus(step.multipliedBy(row.getLong(2)));
          return new Errors(row.getString(1), row.getLong(3), start, start.plus(step));
        },
        dispatch,
        from,
        step.toMillis(),
        from,
        to);
  }

  /** The first so many, oldest first, without the first sight of each port. */
  public List<Change> linkChanges(Instant from, Instant to, int limit) {
    return DamagedException.skipping(
        sql,
        "SELECT host, port, body FROM link_change seen WHERE"
            + IN_PERIOD
            + "AND EXISTS (SELECT 1 FROM link_change e WHERE e.host = seen.host AND e.time < seen.time AND e.port = seen.port)"
            + " ORDER BY time, host, port LIMIT ?",
        row -> new Change(row.getString("host"), LinkChanges.read(row)),
        dispatch,
        from,
        to,
        limit);
  }

  /** A host's last sample in each step of a period, and the first one after it. */
  public List<Sample> samples(String host, Instant from, Instant to, Duration step) {
    return DamagedException.skipping(
        sql,
        """
        SELECT body FROM sample WHERE host = :host AND time IN (
          SELECT MAX(time) FROM sample WHERE host = :host AND time > :from AND time <= :to GROUP BY (time - :from) / :step
          UNION SELECT MIN(time) FROM sample WHERE host = :host AND time > :to)
        """,
        row -> SampleJson.read(Columns.inflated(row.getBytes(1))),
        Map.of("host", host, "from", from, "to", to, "step", step.toMillis()));
  }

  /** The jobs that were the last to start on a host before this one, those on most hosts first. */
  public List<Adjacent> before(int limit) {
    return adjacent("MAX(sequence)", "< own.sequence", limit);
  }

  /** The jobs that were the first to start on a host after this one's last record there. */
  public List<Adjacent> after(int limit) {
    return adjacent("MIN(sequence)", "> own.end_sequence", limit);
  }

  /** The job of a run that a host's window names. */
  public Optional<JobSummary> jobOf(String host, RunRef run) {
    return sql.find(
        "SELECT job.* FROM job JOIN run ON run.job = job.id WHERE job_id = ? AND job_index = ? AND host = ? AND sequence = ? AND verdict IS NOT NULL",
        JobSummaries::read,
        run.job().id(),
        run.job().index(),
        host,
        run.sequence());
  }

  private List<Adjacent> adjacent(String nearest, String side, int limit) {
    return sql.list(
        """
            SELECT job.*, near.shared FROM (
              SELECT other.job, COUNT(*) AS shared FROM %s
              JOIN run other ON other.host = own.host AND other.state_id = own.state_id AND other.sequence =
                (SELECT %s FROM run WHERE host = own.host AND state_id = own.state_id AND sequence %s)
              WHERE other.job <> own.job AND other.set_aside = 0 GROUP BY other.job) near
            JOIN job ON job.id = near.job
            WHERE verdict IS NOT NULL
            ORDER BY near.shared DESC, start_time, job.id LIMIT ?
            """
            .formatted(OWN_RUNS, nearest, side),
        row -> new Adjacent(JobSummaries.read(row), row.getInt("shared")),
        dispatch,
        limit);
  }
}
