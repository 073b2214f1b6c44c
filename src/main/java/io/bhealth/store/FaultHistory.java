package io.bhealth.store;

import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a fault on one cable has left in the store. */
@Internal
public final class FaultHistory {
  private final Sql sql;

  public FaultHistory(Tables tables) {
    this.sql = tables.sql;
  }

  /**
   * The jobs' findings of one kind, latest first.
   *
   * @param host null for those between switches
   */
  public List<JobSummaries.Touch> inJobs(
      @Nullable String host, FindingKind kind, Instant since, int limit) {
    return sql.list(
        "SELECT job.*, f.host, f.body FROM job_finding f JOIN job ON job.id = f.job WHERE f.host = ? AND f.time >= ? AND f.kind = ? ORDER BY f.time DESC, f.job DESC LIMIT ?",
        row -> new JobSummaries.Touch(JobSummaries.read(row), DamagedException.finding(row)),
        Objects.toString(host, ""),
        since,
        kind,
        limit);
  }

  /** The notable steps at both ends of a cable that leads to no host, oldest first. */
  public List<CableStep> stepsAt(FabricEnd end, Instant since) {
    return sql
        .list(
            "SELECT body FROM cable_step WHERE host IS NULL AND to_time >= ? AND body LIKE ? ORDER BY to_time, body",
            row -> CableStepJson.read(Columns.json(row, "body")),
            since,
            "%" + end.node() + "%")
        .stream()
        .filter(
            step ->
                Stream.of(step.cable().switchPort(), step.cable().farSwitch())
                    .anyMatch(port -> port != null && port.end().equals(end)))
        .toList();
  }
}
