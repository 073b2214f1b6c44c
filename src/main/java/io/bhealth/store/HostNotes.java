package io.bhealth.store;

import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.Cable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** People's notes on hosts, and on cables that lead to none. Lists are oldest first. */
@Internal
public final class HostNotes {
  private final Sql sql;

  public HostNotes(Tables tables) {
    this.sql = tables.sql;
  }

  /** What stands for the host in a cable's notes. No host's name has a slash. */
  public static String keyOf(Cable cable) {
    return cable.identity().node() + "/" + cable.identity().port();
  }

  public void add(HostNote note) {
    sql.execute(
        "INSERT INTO host_note (host, time, author, text) VALUES (?, ?, ?, ?)",
        note.host(),
        note.time(),
        note.author(),
        note.text());
  }

  /** Returns how many were showing. */
  public int clear(List<String> hosts, Instant now) {
    return sql.update(
        "UPDATE host_note SET ended = ? WHERE ended IS NULL AND host IN (?)", now, hosts);
  }

  /** Those that nobody has cleared, by host. */
  public Map<String, List<HostNote>> showing() {
    return sql.grouped(
        "SELECT * FROM host_note WHERE ended IS NULL ORDER BY time, id",
        row -> row.getString("host"),
        HostNotes::read);
  }

  /** With those that were cleared. */
  public List<HostNote> of(List<String> hosts) {
    return sql.list(
        "SELECT * FROM host_note WHERE host IN (?) ORDER BY time, id", HostNotes::read, hosts);
  }

  private static HostNote read(ResultSet row) throws SQLException {
    return new HostNote(
        row.getString("host"),
        Columns.time(row, "time"),
        row.getString("author"),
        row.getString("text"),
        Columns.timeOrNull(row, "ended"));
  }
}
