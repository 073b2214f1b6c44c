package io.bhealth.store;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs and the cables' faults of a period, one at a time, since there may be millions. */
@Internal
public final class PeriodRows {
  /**
   * The words that lists show, and {@code RUNNING} for a job that is incomplete only in that it has
   * not ended.
   */
  public enum Outcome {
    DEGRADED,
    ERRORS,
    CONGESTED,
    INCOMPLETE,
    RUNNING,
    IDLE,
    CLEAN,
    REFUSED
  }

  /**
   * A job's latest run.
   *
   * @param end null while it runs
   * @param slots on all its hosts; 0 if LSF has named none
   */
  public record Job(Outcome outcome, Instant start, @Nullable Instant end, int slots) {}

  /** A finding of a job, which goes by its key. */
  public record JobFault(long job, Finding finding) {}

  private static final Map<String, Outcome> OUTCOMES =
      Stream.of(Outcome.values()).collect(Collectors.toMap(Labels::of, outcome -> outcome));

  private static final List<FindingKind> OF_CABLES =
      Stream.of(FindingKind.values()).filter(FindingKind::isOfCable).toList();

  private final Sql sql;

  public PeriodRows(Tables tables) {
    this.sql = tables.sql;
  }

  /** Adding 0 keeps the planner off the index by start, which covers all that is older too. */
  public void forEachJob(Instant from, Instant to, Consumer<Job> action) {
    String jobs =
        "SELECT CASE WHEN running = 1 AND outcome = 'incomplete' AND headline IS NULL THEN 'running' ELSE outcome END AS outcome, start_time, end_time, running, hosts FROM job WHERE start_time + 0 < :to AND ";
    sql.forEach(
        jobs + "running = 0 AND end_time >= :from UNION ALL " + jobs + "running = 1",
        row ->
            action.accept(
                new Job(
                    OUTCOMES.getOrDefault(Columns.text(row, "outcome"), Outcome.INCOMPLETE),
                    Instant.ofEpochMilli(row.getLong(2)),
                    row.getInt(4) == 1 ? null : Instant.ofEpochMilli(row.getLong(3)),
                    slots(row))),
        Map.of("from", from, "to", to));
  }

  /**
   * What the jobs of a period met at cables, but on hosts that were part of an incident under the
   * job.
   */
  public List<JobFault> faultsAtCables(Instant from, Instant to) {
    return DamagedException.skipping(
        sql,
        """
        SELECT f.job, f.host, f.body FROM job JOIN job_finding f ON f.job = job.id
        WHERE outcome IN ('degraded', 'errors') AND f.kind IN (:kinds)
          AND (end_time + 0 >= :from OR running + 0 = 1) AND (f.time + 0 >= :from OR (running + 0 = 1 AND f.dispatch = 0))
          AND (start_time + 0 < :to OR f.time + 0 < :to)
          AND NOT EXISTS (SELECT 1 FROM symptom s WHERE s.host = f.host AND s.incident + 0 IS NOT NULL AND s.since <= f.time
            AND COALESCE(s.ended, f.time) >= CASE WHEN f.dispatch = 0 THEN start_time ELSE first_time END)
        ORDER BY f.job, f.dispatch, f.place
        """,
        row -> new JobFault(row.getLong("job"), DamagedException.finding(row)),
        Map.of("from", from, "to", to, "kinds", OF_CABLES));
  }

  /**
   * The notable steps of the links between switches that ended in a period, oldest first. A damaged
   * one is left out.
   */
  public void forEachStepBetweenSwitches(Instant from, Instant to, Consumer<CableStep> action) {
    sql.forEach(
        "SELECT body FROM cable_step WHERE between_switches = 1 AND to_time BETWEEN ? AND ? ORDER BY to_time",
        row -> step(row).ifPresent(action),
        from,
        to);
  }

  /** 0 if they are unknown. */
  static int slots(ResultSet row) throws SQLException {
    return slotsByHost(row).values().stream().mapToInt(Integer::intValue).sum();
  }

  /** Empty if LSF has named none, or the row is damaged. */
  static Map<String, Integer> slotsByHost(ResultSet row) throws SQLException {
    byte[] text = row.getBytes("hosts");
    if (text == null) {
      return Map.of();
    }
    try {
      Fields hosts = Json.readTable(text);
      return hosts.names().stream().collect(Collectors.toMap(name -> name, hosts::integer));
    } catch (IllegalArgumentException damaged) {
      return Map.of();
    }
  }

  private static Optional<CableStep> step(ResultSet row) throws SQLException {
    try {
      return Optional.of(CableStepJson.read(Columns.json(row, "body")));
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }
}
