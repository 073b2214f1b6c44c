package io.bhealth.store;

import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Internal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** The exemptions, past and present. */
public final class Exemptions {
  private final Sql sql;

  Exemptions(Sql sql) {
    this.sql = sql;
  }

  public void add(Exemption exemption) {
    sql.execute(
        "INSERT INTO exemption (hosts, from_time, until_time, reason, author, switch_name, members)"
            + " VALUES (?, ?, ?, ?, ?, ?, ?)",
        exemption.hosts().toString(),
        exemption.from(),
        exemption.until(),
        exemption.reason(),
        exemption.author(),
        exemption.switchName(),
        String.join(" ", exemption.hosts().members()));
  }

  /** Ends the exemptions with exactly this pattern, and says how many there were. */
  public int end(HostGlob hosts, Instant now) {
    return sql.update(
        "UPDATE exemption SET until_time = ? WHERE hosts = ? AND until_time > ?",
        now,
        hosts.toString(),
        now);
  }

  /** Ends one exemption. */
  @Internal
  public void end(Exemption one, Instant now) {
    sql.execute(
        "UPDATE exemption SET until_time = ? WHERE hosts = ? AND COALESCE(switch_name, '') = ? AND until_time = ?",
        now,
        one.hosts().toString(),
        Objects.toString(one.switchName(), ""),
        one.until());
  }

  /** With those that are still to begin. */
  public List<Exemption> inForce(Instant now) {
    return list("until_time > ? AND until_time > from_time", now);
  }

  /** Returns each exemption once, when it has ended. */
  public List<Exemption> windUp(Instant now) {
    List<Exemption> ended = list("wound_up = 0 AND until_time <= ?", now);
    if (!ended.isEmpty()) {
      sql.execute("UPDATE exemption SET wound_up = 1 WHERE until_time <= ?", now);
    }
    // One that was called off before it began has answered for nothing.
    return ended.stream().filter(one -> !one.until().isBefore(one.from())).toList();
  }

  private List<Exemption> list(String condition, Instant now) {
    return sql.list(
        "SELECT * FROM exemption WHERE " + condition + " ORDER BY until_time, id",
        Exemptions::read,
        now);
  }

  private static Exemption read(ResultSet row) throws SQLException {
    String switchName = row.getString("switch_name");
    String members = Objects.toString(row.getString("members"), "");
    HostGlob hosts =
        switchName == null
            ? new HostGlob(row.getString("hosts"))
            : HostGlob.of(row.getString("hosts"));
    return new Exemption(
        members.isEmpty() ? hosts : hosts.with(List.of(members.split(" ", -1))),
        Columns.time(row, "from_time"),
        Columns.time(row, "until_time"),
        row.getString("reason"),
        row.getString("author"),
        switchName);
  }
}
