package io.bhealth.store;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The faults of links between switches that are known, and those still to be announced. */
public final class LinkAlerts {
  /** The new faults that one sweep showed. */
  public record Alert(long key, Instant time, List<Finding> findings) {}

  private final Sql sql;

  LinkAlerts(Sql sql) {
    this.sql = sql;
  }

  /** Ends the episodes of the faults that have not been seen since some time. */
  public void forgetUnseenSince(Instant since) {
    sql.execute("DELETE FROM link_fault WHERE last_seen < ?", since);
  }

  /** Notes a fault as seen, and says whether that begins an episode. */
  public boolean see(String fault, Instant time) {
    if (sql.update("UPDATE link_fault SET last_seen = ? WHERE fault = ?", time, fault) > 0) {
      return false;
    }
    sql.execute("INSERT INTO link_fault VALUES (?, ?, ?)", fault, time, time);
    return true;
  }

  /** The faults that have not been seen since some time. */
  @Internal
  public List<String> unseenSince(Instant since) {
    return sql.list("SELECT fault FROM link_fault WHERE last_seen < ?", Sql.TEXT, since);
  }

  /** Keeps these faults' episodes going, and begins none. */
  @Internal
  public void prolong(List<String> faults, Instant time) {
    faults.forEach(
        fault -> sql.execute("UPDATE link_fault SET last_seen = ? WHERE fault = ?", time, fault));
  }

  /** Whether the episode of any fault that some sweep first showed goes on. */
  @Internal
  public boolean goesOn(Instant sweep) {
    return sql.exists("SELECT 1 FROM link_fault WHERE began = ? LIMIT 1", sweep);
  }

  public void add(Instant time, List<Finding> findings) {
    sql.execute(
        "INSERT INTO link_alert (body) VALUES (?)",
        Columns.text(
            Map.of(
                "time_ms",
                time.toEpochMilli(),
                "findings",
                Json.list(findings, FindingJson::write))));
  }

  /** One that is damaged is passed over, so that it holds up no other news. */
  public List<Alert> waiting() {
    return DamagedException.skipping(
        sql,
        "SELECT * FROM link_alert ORDER BY id",
        row -> {
          Fields body = Columns.json(row, "body");
          return new Alert(
              row.getLong("id"), body.time("time_ms"), body.list("findings", FindingJson::read));
        });
  }

  public void remove(Alert alert) {
    sql.execute("DELETE FROM link_alert WHERE id = ?", alert.key());
  }
}
