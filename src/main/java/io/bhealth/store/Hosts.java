package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Standing;
import io.bhealth.model.Sample;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Each host's newest sample and its standing. */
public final class Hosts {
  private static final String PLAIN =
      " (attention = 0 AND closure = 'none' AND episode IS NULL AND links <> '' AND time > ? AND received > ? AND COALESCE(lsf_status, '') IN ('ok', 'closed_Full')) ";

  private final Sql sql;

  Hosts(Sql sql) {
    this.sql = sql;
  }

  public Optional<HostRow> find(String name) {
    return sql.find("SELECT * FROM host WHERE name = ?", Hosts::read, name);
  }

  public List<String> names() {
    return sql.list("SELECT name FROM host ORDER BY name", Sql.TEXT);
  }

  public List<HostRow> all() {
    return sql.list("SELECT * FROM host ORDER BY name", Hosts::read);
  }

  /**
   * The names of the hosts that have nothing to show but their links, and were heard since a time.
   */
  public List<String> plain(Instant heard) {
    return sql.list(
        "SELECT name FROM host WHERE" + PLAIN + "ORDER BY name",
        row -> requireNonNull(Columns.text(row, "name")),
        heard,
        heard);
  }

  /** All that are not {@link #plain}. */
  public List<HostRow> notPlain(Instant heard) {
    return sql.list("SELECT * FROM host WHERE NOT" + PLAIN, Hosts::read, heard, heard);
  }

  /** Makes a sample the host's newest, and leaves its standing as it is. */
  public void advance(
      Sample newest, Instant received, Instant booted, String links, Duration linksGoodFor) {
    sql.execute(
        """
        INSERT INTO host (name, state_id, sequence, time, received, booted, links, links_good_for, attention)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)
        ON CONFLICT (name) DO UPDATE SET state_id = excluded.state_id, sequence = excluded.sequence,
          time = excluded.time, received = excluded.received, booted = excluded.booted,
          links = excluded.links, links_good_for = excluded.links_good_for
        """,
        newest.host(),
        newest.epoch().stateId(),
        newest.sequence(),
        newest.at().time(),
        received,
        booted,
        links,
        linksGoodFor.toMillis());
  }

  public void setAttention(String name, boolean attention) {
    sql.execute("UPDATE host SET attention = ? WHERE name = ?", attention, name);
  }

  public void attendToAll() {
    sql.execute("UPDATE host SET attention = 1");
  }

  public void setLsfStatus(String name, @Nullable String status) {
    sql.execute("UPDATE host SET lsf_status = ? WHERE name = ?", status, name);
  }

  /** Changes a host's standing as it is in this transaction. */
  public void changeStanding(String name, UnaryOperator<Standing> change) {
    Standing before = find(name).orElseThrow().standing();
    Standing after = change.apply(before);
    if (!after.equals(before)) {
      sql.execute(
          "UPDATE host SET (closure, link_down_only, episode, spent) = (?) WHERE name = ?",
          StandingColumns.of(after),
          name);
    }
  }

  private static HostRow read(ResultSet row) throws SQLException {
    String name = requireNonNull(Columns.text(row, "name"));
    return new HostRow(
        name,
        new RecordKey(name, requireNonNull(Columns.text(row, "state_id")), row.getLong("sequence")),
        Columns.time(row, "time"),
        Columns.time(row, "received"),
        Columns.time(row, "booted"),
        Columns.time(row, "boot_known_by"),
        requireNonNull(Columns.text(row, "links")),
        Duration.ofMillis(row.getLong("links_good_for")),
        row.getInt("attention") == 1,
        StandingColumns.read(row),
        Columns.text(row, "lsf_status"));
  }

  public void setBootKnownBy(String name, Instant time) {
    sql.execute("UPDATE host SET boot_known_by = ? WHERE name = ?", time, name);
  }
}
