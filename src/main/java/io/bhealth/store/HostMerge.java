package io.bhealth.store;

import io.bhealth.closing.Standing;
import io.bhealth.model.Internal;
import io.bhealth.model.Sample;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes one host of two that have turned out to be one. */
@Internal
public final class HostMerge {
  /** In these, a record names a row. */
  private static final List<String> BY_RECORD =
      List.of("sample", "rise", "link_change", "run", "held_run", "verification");

  /** In these, a JSON body names the host too. */
  private static final List<String> BY_HOST = List.of("decision", "job_finding", "cable_step");

  /** The tables with a column {@code host}, all of which a merge has to empty of the name. */
  public static final List<String> TABLES =
      Stream.of(
              BY_RECORD,
              BY_HOST,
              List.of(
                  "thinned",
                  "watched_day",
                  "symptom",
                  "observation",
                  "trace",
                  "cable_fault",
                  "sampled_run",
                  "host_cable",
                  "host_change",
                  "host_note",
                  "open_request",
                  "host_port",
                  "host_situation",
                  "host_identity",
                  "closure_note"))
          .flatMap(List::stream)
          .toList();

  private HostMerge() {}

  /**
   * Moves the history of {@code from} to {@code into}. The host gets its newest sample if told to.
   */
  public static void merge(Tables tables, HostRow from, HostRow into, boolean takeNewest) {
    Sql sql = tables.sql;
    Map<String, String> names = Map.of("from", from.name(), "into", into.name());
    sql.execute(
        "UPDATE job SET stale = stale + 1 WHERE id IN (SELECT job FROM run WHERE host = :from UNION SELECT job FROM job_finding WHERE host = :from)",
        names);
    if (from.isHeard()) {
      for (String table : BY_RECORD) {
        move(sql, table, "state_id, sequence", names);
      }
      move(sql, "sampled_run", "job, since", names);
      move(sql, "thinned", "state_id", names);
      move(sql, "watched_day", "day", names);
      move(sql, "observation", "boot_id, uptime, signal, port, label", names);
      move(sql, "trace", "span, time", names);
      move(sql, "cable_fault", "cable, port, kind, severity", names);
      move(sql, "symptom", "port, seen, kind, signal", names);
      for (String table : List.of("host_cable", "host_change")) {
        sql.execute("UPDATE " + table + " SET host = :into WHERE host = :from", names);
      }
    }
    sql.execute("UPDATE host_note SET host = :into WHERE host = :from", names);
    // What a sweep gave to a mere description may be of another machine's cable.
    for (String table : from.isHeard() ? BY_HOST : List.of("decision")) {
      relabel(sql, table, from.name(), into.name());
    }
    if (takeNewest) {
      Sample newest =
          tables
              .samples()
              .get(new RecordKey(into.name(), from.newest().stateId(), from.newest().sequence()));
      tables
          .hosts()
          .advance(
              newest,
              from.received(),
              from.booted(),
              from.bootKnownBy(),
              from.links(),
              from.linksGoodFor());
      tables.cables().claimPorts(newest);
    }
    tables.hosts().changeStanding(into.name(), from.standing()::joinedWith);
    if (!from.standing().equals(Standing.CLEAR)) {
      sql.execute("DELETE FROM closure_note WHERE host = :into", names);
      relabel(sql, "closure_note", from.name(), into.name());
    }
    TABLES.forEach(table -> sql.execute("DELETE FROM " + table + " WHERE host = ?", from.name()));
    sql.execute("DELETE FROM host WHERE name = ?", from.name());
    Stream.of(from, into).forEach(host -> tables.hosts().setAttention(host.name(), true));
  }

  /** A row that both have stays behind. */
  private static void move(Sql sql, String table, String key, Map<String, String> names) {
    sql.execute(
        "UPDATE %1$s SET host = :into WHERE host = :from AND (%2$s) NOT IN (SELECT %2$s FROM %1$s WHERE host = :into)"
            .formatted(table, key),
        names);
  }

  private static void relabel(Sql sql, String table, String from, String into) {
    String field = "\"host\":\"%s\"";
    sql.execute(
        "UPDATE " + table + " SET host = ?, body = REPLACE(body, ?, ?) WHERE host = ?",
        into,
        field.formatted(from),
        field.formatted(into),
        from);
  }
}
