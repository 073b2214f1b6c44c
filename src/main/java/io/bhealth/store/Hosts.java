package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Standing;
import io.bhealth.model.Internal;
import io.bhealth.model.Sample;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each host's newest sample and its standing. */
public final class Hosts {
  private final Sql sql;
  private final Memo<String, List<HostRow>> byName;

  Hosts(Sql sql) {
    this.sql = sql;
    this.byName =
        Memo.sorting(
            names -> sql.list("SELECT * FROM host WHERE name IN (?)", Hosts::read, names),
            host -> Stream.of(host.name()));
  }

  /** Those of the names that are known. */
  @Internal
  public List<HostRow> findAll(Collection<String> names) {
    byName.readAhead(names.stream());
    return names.stream().flatMap(name -> byName.get(name).stream()).toList();
  }

  public Optional<HostRow> find(String name) {
    return byName.get(name).stream().findFirst();
  }

  public List<String> names() {
    return sql.list("SELECT name FROM host ORDER BY name", Sql.TEXT);
  }

  public List<HostRow> all() {
    return sql.list("SELECT * FROM host ORDER BY name", Hosts::read);
  }

  /**
   * @deprecated a host's findings are stored, and {@code HostQuery} lists them
   */
  @Deprecated
  public List<String> plain(Instant heard) {
    Set<String> others = notPlain(heard).stream().map(HostRow::name).collect(Collectors.toSet());
    return names().stream().filter(name -> !others.contains(name)).toList();
  }

  /**
   * @deprecated as {@link #plain} is
   */
  @Deprecated
  public List<HostRow> notPlain(Instant heard) {
    return where(
        "attention = 1 OR findings IS NOT NULL OR closure <> 'none' OR episode IS NOT NULL OR time <= ? OR received <= ? OR COALESCE(lsf_status, '') NOT IN ('ok', 'closed_Full')",
        heard,
        heard);
  }

  List<HostRow> where(String condition, Object... arguments) {
    return sql.list("SELECT * FROM host WHERE " + condition, Hosts::read, arguments);
  }

  /** Makes a sample the host's newest, and leaves its standing as it is. */
  public void advance(
      Sample newest, Instant received, Instant booted, String links, Duration linksGoodFor) {
    advance(
        newest,
        received,
        booted,
        find(newest.host()).map(HostRow::bootKnownBy).orElse(Instant.EPOCH),
        links,
        linksGoodFor);
  }

  @Internal
  public void advance(
      Sample newest,
      Instant received,
      Instant booted,
      Instant bootKnownBy,
      String links,
      Duration linksGoodFor) {
    sql.execute(
        """
        INSERT INTO host (name, state_id, sequence, time, received, booted, boot_known_by, links, links_good_for, attention)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1)
        ON CONFLICT (name) DO UPDATE SET state_id = excluded.state_id, sequence = excluded.sequence,
          time = excluded.time, received = excluded.received, booted = excluded.booted, boot_known_by = excluded.boot_known_by,
          links = excluded.links, links_good_for = excluded.links_good_for, attention = 1
        """,
        newest.host(),
        newest.epoch().stateId(),
        newest.sequence(),
        newest.at().time(),
        received,
        booted,
        bootKnownBy,
        links,
        linksGoodFor.toMillis());
    byName.change(
        newest.host(),
        known -> {
          Optional<HostRow> was = known.stream().findFirst();
          return List.of(
              new HostRow(
                  newest.host(),
                  RecordKey.of(newest),
                  newest.at().time(),
                  received.truncatedTo(ChronoUnit.MILLIS),
                  booted.truncatedTo(ChronoUnit.MILLIS),
                  bootKnownBy,
                  links,
                  linksGoodFor,
                  true,
                  was.map(HostRow::standing).orElse(Standing.CLEAR),
                  was.map(HostRow::lsfStatus).orElse(null)));
        });
  }

  public void setAttention(String name, boolean attention) {
    sql.execute("UPDATE host SET attention = ? WHERE name = ?", attention, name);
    byName.forget(name);
  }

  public void attendToAll() {
    sql.execute("UPDATE host SET attention = 1");
    byName.forgetAll();
  }

  public void setLsfStatus(String name, @Nullable String status) {
    sql.execute("UPDATE host SET lsf_status = ? WHERE name = ?", status, name);
    byName.forget(name);
  }

  /** Changes a host's standing as it is in this transaction. */
  public void changeStanding(String name, UnaryOperator<Standing> change) {
    Standing before = find(name).orElseThrow().standing();
    Standing after = change.apply(before);
    if (!after.equals(before)) {
      sql.execute(
          "UPDATE host SET (closure, link_down_only, episode, spent) = (?), attention = 1 WHERE name = ?",
          StandingColumns.of(after),
          name);
      byName.forget(name);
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
    sql.execute("UPDATE host SET boot_known_by = ?, attention = 1 WHERE name = ?", time, name);
    byName.forget(name);
  }
}
