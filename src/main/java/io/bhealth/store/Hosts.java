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
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Each host's newest sample and its standing. */
public final class Hosts {
  private static final String PLAIN =
      " (attention = 0 AND closure = 'none' AND episode IS NULL AND links <> '' AND time > ? AND received > ? AND COALESCE(lsf_status, '') IN ('ok', 'closed_Full')) ";

  private final Handle handle;

  Hosts(Handle handle) {
    this.handle = handle;
  }

  public Optional<HostRow> find(String name) {
    return Sql.find(handle, "SELECT * FROM host WHERE name = ?", Hosts::read, name);
  }

  public List<String> names() {
    return handle
        .select("SELECT name FROM host ORDER BY name")
        .map((row, unused) -> row.getString(1))
        .list();
  }

  public List<HostRow> all() {
    return Sql.list(handle, "SELECT * FROM host ORDER BY name", Hosts::read);
  }

  /**
   * The names of the hosts that have nothing to show but their links, and were heard since a time.
   */
  public List<String> plain(Instant heard) {
    return Sql.list(
        handle,
        "SELECT name FROM host WHERE" + PLAIN + "ORDER BY name",
        row -> requireNonNull(Columns.text(row, "name")),
        heard.toEpochMilli(),
        heard.toEpochMilli());
  }

  /** All that are not {@link #plain}. */
  public List<HostRow> notPlain(Instant heard) {
    return Sql.list(
        handle,
        "SELECT * FROM host WHERE NOT" + PLAIN,
        Hosts::read,
        heard.toEpochMilli(),
        heard.toEpochMilli());
  }

  /** Makes a sample the host's newest, and leaves its standing as it is. */
  public void advance(
      Sample newest, Instant received, Instant booted, String links, Duration linksGoodFor) {
    Sql.execute(
        handle,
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
        newest.at().time().toEpochMilli(),
        received.toEpochMilli(),
        booted.toEpochMilli(),
        links,
        linksGoodFor.toMillis());
  }

  public void setAttention(String name, boolean attention) {
    handle.execute("UPDATE host SET attention = ? WHERE name = ?", Columns.flag(attention), name);
  }

  public void attendToAll() {
    handle.execute("UPDATE host SET attention = 1");
  }

  public void setLsfStatus(String name, @Nullable String status) {
    handle
        .createUpdate("UPDATE host SET lsf_status = ? WHERE name = ?")
        .bind(0, status)
        .bind(1, name)
        .execute();
  }

  /** Changes a host's standing as it is in this transaction. */
  public void changeStanding(String name, UnaryOperator<Standing> change) {
    Standing before = find(name).orElseThrow().standing();
    Standing after = change.apply(before);
    if (!after.equals(before)) {
      StandingColumns.bind(
              handle.createUpdate(
                  "UPDATE host SET closure = ?, link_down_only = ?, episode = ?, spent = ? WHERE name = ?"),
              0,
              after)
          .bind(4, name)
          .execute();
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
    handle.execute("UPDATE host SET boot_known_by = ? WHERE name = ?", time.toEpochMilli(), name);
  }
}
