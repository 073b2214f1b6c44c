package io.bhealth.store;

import io.bhealth.model.Finding;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The faults of links between switches that are known, and those still to be announced. */
public final class LinkAlerts {
  /** The new faults that one sweep showed. */
  public record Alert(long key, Instant time, List<Finding> findings) {}

  private final Handle handle;

  LinkAlerts(Handle handle) {
    this.handle = handle;
  }

  /** Ends the episodes of the faults that have not been seen since some time. */
  public void forgetUnseenSince(Instant since) {
    handle.execute("DELETE FROM link_fault WHERE last_seen < ?", since.toEpochMilli());
  }

  /** Notes a fault as seen, and says whether that begins an episode. */
  public boolean see(String fault, Instant time) {
    if (handle.execute(
            "UPDATE link_fault SET last_seen = ? WHERE fault = ?", time.toEpochMilli(), fault)
        > 0) {
      return false;
    }
    handle.execute("INSERT INTO link_fault VALUES (?, ?)", fault, time.toEpochMilli());
    return true;
  }

  public void add(Instant time, List<Finding> findings) {
    handle.execute(
        "INSERT INTO link_alert (body) VALUES (?)",
        Columns.text(
            Map.of(
                "time_ms",
                time.toEpochMilli(),
                "findings",
                Json.list(findings, FindingJson::write))));
  }

  public List<Alert> waiting() {
    return handle
        .select("SELECT * FROM link_alert ORDER BY id")
        .map(
            (row, unused) -> {
              Fields body = Columns.json(row, "body");
              return new Alert(
                  row.getLong("id"),
                  body.time("time_ms"),
                  body.list("findings", FindingJson::read));
            })
        .list();
  }

  public void remove(Alert alert) {
    handle.execute("DELETE FROM link_alert WHERE id = ?", alert.key());
  }
}
