package io.bhealth.store;

import io.bhealth.model.Finding;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ibdiagnet dumps that were imported. Ids rise with time. */
public final class Dumps {
  private final Sql sql;

  Dumps(Sql sql) {
    this.sql = sql;
  }

  /** The audit is null if the dump held no congestion settings. */
  public void add(
      Instant time, String digest, @Nullable Long sweep, @Nullable List<Finding> audit) {
    sql.execute(
        "INSERT INTO dump (time, digest, sweep, audit) VALUES (?, ?, ?, ?)",
        time,
        digest,
        sweep,
        audit == null
            ? null
            : Columns.text(Map.of("findings", Json.list(audit, FindingJson::write))));
  }

  public Optional<Instant> latestTime() {
    return sql.find("SELECT time FROM dump ORDER BY id DESC LIMIT 1", Sql.NUMBER)
        .map(Instant::ofEpochMilli);
  }

  /** The times under which a file with this SHA-256 is stored, oldest first. */
  public List<Instant> timesOf(String digest) {
    return sql.list(
        "SELECT time FROM dump WHERE digest = ? ORDER BY id",
        row -> Instant.ofEpochMilli(row.getLong(1)),
        digest);
  }

  /** The audit of the latest dump that held congestion settings. */
  public List<Finding> latestAudit() {
    return sql.find(
            "SELECT audit FROM dump WHERE audit IS NOT NULL ORDER BY id DESC LIMIT 1",
            row -> Columns.json(row, "audit").list("findings", FindingJson::read))
        .orElse(List.of());
  }
}
