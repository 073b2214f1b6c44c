package io.bhealth.store;

import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import java.time.Instant;
import java.util.List;

/** The exemptions, past and present. */
public final class Exemptions {
  private final Sql sql;

  Exemptions(Sql sql) {
    this.sql = sql;
  }

  public void add(Exemption exemption) {
    sql.execute(
        "INSERT INTO exemption (hosts, from_time, until_time, reason, author) VALUES (?, ?, ?, ?, ?)",
        exemption.hosts().toString(),
        exemption.from(),
        exemption.until(),
        exemption.reason(),
        exemption.author());
  }

  /** Ends the exemptions with exactly this pattern, and says how many there were. */
  public int end(HostGlob hosts, Instant now) {
    return sql.update(
        "UPDATE exemption SET until_time = ? WHERE hosts = ? AND until_time > ?",
        now,
        hosts.toString(),
        now);
  }

  public List<Exemption> inForce(Instant now) {
    return list("until_time > ?", now);
  }

  /** Returns each exemption once, when it has ended. */
  public List<Exemption> windUp(Instant now) {
    List<Exemption> ended = list("wound_up = 0 AND until_time <= ?", now);
    if (!ended.isEmpty()) {
      sql.execute("UPDATE exemption SET wound_up = 1 WHERE until_time <= ?", now);
    }
    return ended;
  }

  private List<Exemption> list(String condition, Instant now) {
    return sql.list(
        "SELECT * FROM exemption WHERE " + condition + " ORDER BY until_time, id",
        row ->
            new Exemption(
                new HostGlob(row.getString("hosts")),
                Columns.time(row, "from_time"),
                Columns.time(row, "until_time"),
                row.getString("reason"),
                row.getString("author")),
        now);
  }
}
