package io.bhealth.store;

import io.bhealth.judge.SharedCauses;
import io.bhealth.judge.Span;
import io.bhealth.judge.suspects.ClosureJudge;
import io.bhealth.judge.suspects.Days;
import io.bhealth.judge.suspects.EndHistory;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.PortStatusJson;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The long view of hosts and cables: what happened on which days. */
public final class Recurrences {
  /** A host's finding of one day. */
  public record DayFinding(LocalDate day, Finding finding) {}

  private static final List<String> HARDWARE_COUNTERS =
      Counter.catalogue().stream().map(Counter::name).filter(EndHistory::pointsAtHardware).toList();

  private final Sql sql;
  private final Instant until;

  Recurrences(Sql sql) {
    this(sql, Span.OPEN);
  }

  private Recurrences(Sql sql, Instant until) {
    this.sql = sql;
    this.until = until;
  }

  /** The same view, without what happened after some time. */
  @Internal
  public Recurrences until(Instant end) {
    return new Recurrences(sql, end);
  }

  /** A host's physical errors and flaps, but for those of incidents. */
  public List<Rise> hardwareRises(String host, Instant since) {
    List<Rise> rises =
        DamagedException.skipping(
            sql,
            "SELECT host, body FROM rise WHERE host = ? AND time >= ? AND time + 0 <= ? AND counter IN (?) ORDER BY time, sequence, body",
            Rises::read,
            host,
            since,
            until,
            HARDWARE_COUNTERS);
    SharedCauses shared =
        rises.isEmpty() ? SharedCauses.NONE : new Incidents(sql).ofHost(host, since);
    return rises.stream().filter(rise -> !shared.excuses(rise)).toList();
  }

  /** Hands over the cable steps one at a time: host by host, and each host's oldest first. */
  public void forEachStep(Instant since, Consumer<CableStep> action) {
    sql.forEach(
        "SELECT body FROM cable_step WHERE to_time >= ? AND to_time + 0 <= ? ORDER BY host NULLS FIRST, to_time, body",
        row -> action.accept(CableStepJson.read(Columns.json(row, "body"))),
        since,
        until);
  }

  /** One finding for each host and day on which a job met a slow link or PCIe slot. */
  public List<DayFinding> slowDays(Instant since) {
    return DamagedException.skipping(
        sql,
        "SELECT time / %d AS day, MAX(body) AS body FROM job_finding WHERE time >= ? AND time + 0 <= ? AND host <> '' AND kind IN ('link-degraded', 'pcie-degraded') GROUP BY host, 1 ORDER BY host, 1"
            .formatted(Days.MILLIS),
        row ->
            new DayFinding(
                LocalDate.ofEpochDay(row.getLong("day")),
                FindingJson.read(Columns.json(row, "body"))),
        since,
        until);
  }

  /** Oldest first. */
  public List<ClosureJudge.Closure> closures(Instant since) {
    return sql.list(
        "SELECT host, time, action, reason FROM decision WHERE confirmed = 1 AND time >= ? AND time + 0 <= ? AND action IN ('close', 'would-close') AND incident IS NULL ORDER BY time, id",
        row ->
            new ClosureJudge.Closure(
                row.getString("host"),
                Columns.time(row, "time"),
                row.getString("action").equals("close"),
                row.getString("reason")),
        since,
        until);
  }

  public SortedSet<LocalDate> sampledDays(String host, Instant since) {
    return days(host, since, "sample WHERE host = ? AND time >= ?", host, since);
  }

  public SortedSet<LocalDate> sweptDays(Instant since) {
    return days("", since, "sweep WHERE examined = 1 AND time >= ?", since);
  }

  /** The hosts heard from since some time. */
  public List<String> hostsHeard(Instant since) {
    return sql.list("SELECT name FROM host WHERE time >= ? ORDER BY name", Sql.TEXT, since);
  }

  /** The InfiniBand ports in the newest record of each of those hosts. */
  public Map<String, List<PortStatus>> ports(Instant since) {
    return sql.grouped(
        "SELECT host, body FROM host_port JOIN host ON host.name = host_port.host WHERE time >= ? ORDER BY host, guid",
        Sql.TEXT,
        row -> PortStatusJson.read(Columns.json(row, "body")),
        since);
  }

  /** The ports in the last sweep that are at neither end of a host's cable. */
  public int portsBetweenSwitches() {
    return sql.find(
            "SELECT port_count - 2 * (SELECT COUNT(*) FROM host_cable) FROM sweep WHERE examined = 1 ORDER BY time DESC LIMIT 1",
            row -> row.getInt(1))
        .orElse(0);
  }

  /** The days in a table, and those that retention has taken from it. */
  private SortedSet<LocalDate> days(
      String host, Instant since, String source, Object... arguments) {
    SortedSet<LocalDate> days = new TreeSet<>();
    Sql.Visitor add = row -> days.add(LocalDate.ofEpochDay(row.getLong(1)));
    sql.forEach("SELECT DISTINCT time / " + Days.MILLIS + " FROM " + source, add, arguments);
    sql.forEach(
        "SELECT day FROM watched_day WHERE host = ? AND day >= ?",
        add,
        host,
        since.toEpochMilli() / Days.MILLIS);
    days.removeIf(day -> day.isAfter(Days.of(until)));
    return days;
  }
}
