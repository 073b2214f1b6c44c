package io.bhealth.store;

import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The exemptions, past and present. */
public final class Exemptions {
  private final Handle handle;

  Exemptions(Handle handle) {
    this.handle = handle;
  }

  public void add(Exemption exemption) {
    handle.execute(
        "INSERT INTO exemption (hosts, from_time, until_time, reason, author) VALUES (?, ?, ?, ?, ?)",
        exemption.hosts().toString(),
        exemption.from().toEpochMilli(),
        exemption.until().toEpochMilli(),
        exemption.reason(),
        exemption.author());
  }

  /** Ends the exemptions with exactly this pattern, and says how many there were. */
  public int end(HostGlob hosts, Instant now) {
    return handle.execute(
        "UPDATE exemption SET until_time = ? WHERE hosts = ? AND until_time > ?",
        now.toEpochMilli(),
        hosts.toString(),
        now.toEpochMilli());
  }

  public List<Exemption> inForce(Instant now) {
    return list("until_time > ?", now);
  }

  /** Returns each exemption once, when it has ended. */
  public List<Exemption> windUp(Instant now) {
    List<Exemption> ended = list("wound_up = 0 AND until_time <= ?", now);
    if (!ended.isEmpty()) {
      handle.execute("UPDATE exemption SET wound_up = 1 WHERE until_time <= ?", now.toEpochMilli());
    }
    return ended;
  }

  private List<Exemption> list(String condition, Instant now) {
    return Sql.list(
        handle,
        "SELECT * FROM exemption WHERE " + condition + " ORDER BY until_time, id",
        row ->
            new Exemption(
                new HostGlob(row.getString("hosts")),
                Columns.time(row, "from_time"),
                Columns.time(row, "until_time"),
                row.getString("reason"),
                row.getString("author")),
        now.toEpochMilli());
  }
}
