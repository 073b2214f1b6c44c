package io.bhealth.store;

import io.bhealth.judge.Dispatch;
import io.bhealth.model.LinkChange;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.model.json.SampleJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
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
  private static final String OWN_HOSTS =
      """
      (SELECT host FROM %s UNION SELECT s.host FROM job JOIN sampled_run s ON s.job = job.id
       WHERE job_id = :id AND job_index = :index AND s.since BETWEEN :start AND :end) own
      """
          .formatted(OWN_RUNS);
  private static final String IN_PERIOD =
      " host IN (SELECT host FROM " + OWN_HOSTS + ") AND time > ? AND time <= ? ";

  /** A rise is dated by its closing reading, which can be as late as the host's next record. */
  private static final String RISES_REACHING_PERIOD =
      """
      (SELECT host, COALESCE((SELECT MIN(time) FROM sample WHERE sample.host = own.host AND time > :to), :to) AS closed
       FROM %s GROUP BY host) edge
      JOIN rise ON rise.host = edge.host AND rise.time > :from AND rise.time <= edge.closed
      """
          .formatted(OWN_HOSTS);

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

  /**
   * The rises that lie in a period, wholly or in part. Each has its own window; or, if there are
   * very many, those read in one step are summed, and one of them stands for the windows of all.
   */
  public List<Errors> errors(Instant from, Instant to, Duration step) {
    Map<String, Object> values = new HashMap<>(dispatch);
    values.putAll(Map.of("from", from, "to", to, "step", step.toMillis(), "most", MOST_RISES));
    List<Errors> each =
        sql.list(
            "SELECT rise.host, counter, amount, time AS earliest, time AS latest, body FROM "
                + RISES_REACHING_PERIOD
                + "ORDER BY time, rise.host, body LIMIT :most",
            row -> errors(row, step),
            values);
    return each.size() < MOST_RISES
        ? each
        : sql.list(
            "SELECT counter, (time - :from - 1) / :step, MIN(rise.host) AS host, SUM(amount) AS amount,"
                + " MIN(time) AS earliest, MAX(time) AS latest, MIN(body) AS body FROM "
                + RISES_REACHING_PERIOD
                + "GROUP BY 1, 2 ORDER BY 1, 2",
            row -> errors(row, step),
            values);
  }

  /** A damaged rise has lost its window, and is no reason to draw a zero. */
  private static Errors errors(ResultSet row, Duration otherwise) throws SQLException {
    Duration window;
    try {
      Rise rise = Rises.read(row);
      window = rise.to().since(rise.from());
    } catch (DamagedException e) {
      window = otherwise;
    }
    return new Errors(
        row.getString("counter"),
        row.getLong("amount"),
        Columns.time(row, "earliest").minus(window),
        Columns.time(row, "latest"));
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
