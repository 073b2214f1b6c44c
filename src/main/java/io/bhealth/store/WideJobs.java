package io.bhealth.store;

import io.bhealth.model.Internal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The running jobs on several hosts, with their hosts' names and none of their evidence. */
@Internal
public final class WideJobs {
  private static final String RUNNING = "FROM job WHERE running = 1 AND host_count + 0 > 1";

  /** The hosts are those that LSF names, and those that have reported the job. */
  public record Job(JobSummary summary, List<String> hosts) {}

  private final Sql sql;

  public WideJobs(Tables tables) {
    this.sql = tables.sql;
  }

  /** Latest start first. */
  public List<Job> running() {
    Map<Long, List<String>> reported =
        sql.grouped(
            "SELECT job, host FROM run WHERE job IN (SELECT id %1$s) UNION SELECT job, host FROM sampled_run WHERE job IN (SELECT id %1$s)"
                .formatted(RUNNING),
            Sql.NUMBER,
            row -> row.getString("host"));
    return sql.list(
        "SELECT * " + RUNNING + " ORDER BY start_time + 0 DESC, id + 0 DESC",
        row ->
            new Job(
                JobSummaries.read(row),
                Stream.concat(
                        reported.getOrDefault(row.getLong("id"), List.of()).stream(),
                        PeriodRows.slotsByHost(row).keySet().stream())
                    .distinct()
                    .toList()));
  }
}
