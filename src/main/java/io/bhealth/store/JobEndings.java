package io.bhealth.store;

import io.bhealth.judge.Span;
import io.bhealth.judge.suspects.Days;
import io.bhealth.judge.suspects.HostJob;
import io.bhealth.model.Internal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How jobs ended, by the hosts of their latest dispatch. */
public final class JobEndings {
  private static final String WIDTH =
      "CASE WHEN host_count <= 1 THEN 0 WHEN host_count <= 8 THEN 1 WHEN host_count <= 64 THEN 2 ELSE 3 END";

  /**
   * Leaves out earlier dispatches, refusals, and runs that someone other than the owner claimed.
   */
  private static final String RAN =
      "run.time >= job.start_time - 1000 AND run.state <> 'refused' AND run.set_aside = 0";

  private static final String COLUMNS =
      "job.id, owner, status, hosts, start_time, end_time, " + WIDTH + " AS width";

  private final Sql sql;

  JobEndings(Sql sql) {
    this.sql = sql;
  }

  /**
   * For the hosts with failures two standard deviations over the expected: how often each sort of
   * job there fails on other hosts. The database does the sifting, so few rows come back. Half a
   * failure is added to each rate, so that a user with no record elsewhere proves little.
   */
  public Map<String, Map<HostJob.Sort, Double>> ratesElsewhere(Instant since) {
    return ratesElsewhere(since, Span.OPEN);
  }

  /** The same of the jobs that had ended by some later time. */
  @Internal
  public Map<String, Map<HostJob.Sort, Double>> ratesElsewhere(Instant since, Instant until) {
    Map<String, Map<HostJob.Sort, Double>> rates = new TreeMap<>();
    sql.forEach(
        """
            WITH batch AS (
              SELECT run.host, owner, %s AS width, AVG(CASE WHEN status = 'EXIT' THEN 1.0 ELSE 0.0 END) AS failed
              FROM job JOIN run ON run.job = job.id
              WHERE end_time >= ? AND end_time + 0 <= ? AND status IN ('DONE', 'EXIT') AND %s
              GROUP BY 1, 2, 3, start_time / %d),
            cell AS (SELECT host, owner, width, COUNT(*) AS trials, SUM(failed) AS failed FROM batch GROUP BY 1, 2, 3),
            total AS (SELECT owner, width, SUM(trials) AS trials, SUM(failed) AS failed FROM cell GROUP BY 1, 2),
            rated AS (
              SELECT cell.*, (total.failed - cell.failed + 0.5) / (total.trials - cell.trials + 1) AS rate
              FROM cell JOIN total ON total.owner = cell.owner AND total.width = cell.width)
            SELECT host, owner, width, rate FROM rated WHERE host IN (
              SELECT host FROM rated GROUP BY host
              HAVING SUM(failed - trials * rate) > 1
                AND SUM(failed - trials * rate) * SUM(failed - trials * rate) > 4 * SUM(trials * rate * (1 - rate)))
            """
            .formatted(WIDTH, RAN, Days.MILLIS),
        row ->
            rates
                .computeIfAbsent(row.getString(1), unused -> new HashMap<>())
                .put(new HostJob.Sort(row.getString(2), row.getInt(3)), row.getDouble(4)),
        since,
        until);
    return rates;
  }

  /** The jobs that ran on a host since some time. */
  public List<HostJob> on(String host, Instant since) {
    return jobs("run.host = ?", since, host);
  }

  /** The jobs with hosts both on a switch and off it, whose traffic may have used its uplinks. */
  public List<HostJob> leaving(String switchGuid, Instant since) {
    String plugged = "(SELECT host FROM host_cable WHERE switch_guid = ?)";
    return jobs(
        "run.host IN "
            + plugged
            + " AND host_count > 1 AND EXISTS (SELECT 1 FROM run other WHERE other.job = job.id AND other.host NOT IN "
            + plugged
            + ")",
        since,
        switchGuid,
        switchGuid);
  }

  /** Adding 0 keeps the planner off the indexes by time, which cover the whole cluster. */
  private List<HostJob> jobs(String condition, Instant since, Object... arguments) {
    return sql.list(
        "SELECT "
            + COLUMNS
            + " FROM job WHERE id IN (SELECT job.id FROM run JOIN job ON job.id = run.job WHERE "
            + condition
            + " AND "
            + RAN
            + " AND (end_time + 0 >= ? OR running + 0 = 1)) ORDER BY id",
        JobEndings::read,
        Stream.concat(Arrays.stream(arguments), Stream.of(since)).toArray());
  }

  private static HostJob read(ResultSet row) throws SQLException {
    HostJob.Outcome outcome =
        switch (Objects.toString(row.getString("status"), "")) {
          case "DONE" -> HostJob.Outcome.DONE;
          case "EXIT" -> HostJob.Outcome.EXIT;
          default -> HostJob.Outcome.UNKNOWN;
        };
    return new HostJob(
        row.getLong("id"),
        Objects.toString(row.getString("owner"), ""),
        row.getInt("width"),
        outcome,
        Columns.time(row, "start_time"),
        Columns.time(row, "end_time"),
        PeriodRows.slots(row));
  }
}
