package io.bhealth.store;

import io.bhealth.model.Finding;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The ibdiagnet dumps that were imported. Ids rise with time. */
public final class Dumps {
  private final Handle handle;

  Dumps(Handle handle) {
    this.handle = handle;
  }

  /** The audit is null if the dump held no congestion settings. */
  public void add(
      Instant time, String digest, @Nullable Long sweep, @Nullable List<Finding> audit) {
    handle
        .createUpdate("INSERT INTO dump (time, digest, sweep, audit) VALUES (?, ?, ?, ?)")
        .bind(0, time.toEpochMilli())
        .bind(1, digest)
        .bind(2, sweep)
        .bind(
            3,
            audit == null
                ? null
                : Columns.text(Map.of("findings", Json.list(audit, FindingJson::write))))
        .execute();
  }

  public Optional<Instant> latestTime() {
    return handle
        .select("SELECT time FROM dump ORDER BY id DESC LIMIT 1")
        .mapTo(long.class)
        .findOne()
        .map(Instant::ofEpochMilli);
  }

  /** The times under which a file with this SHA-256 is stored, oldest first. */
  public List<Instant> timesOf(String digest) {
    return handle
        .select("SELECT time FROM dump WHERE digest = ? ORDER BY id", digest)
        .mapTo(long.class)
        .map(Instant::ofEpochMilli)
        .list();
  }

  /** The audit of the latest dump that held congestion settings. */
  public List<Finding> latestAudit() {
    return handle
        .select("SELECT audit FROM dump WHERE audit IS NOT NULL ORDER BY id DESC LIMIT 1")
        .map((row, unused) -> Columns.json(row, "audit").list("findings", FindingJson::read))
        .findOne()
        .orElse(List.of());
  }
}
