package io.bhealth.store;

import io.bhealth.judge.suspects.ClosureJudge;
import io.bhealth.judge.suspects.Days;
import io.bhealth.judge.suspects.EndHistory;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.PortStatusJson;
import io.bhealth.model.json.RiseJson;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The long view of hosts and cables: what happened on which days. */
public final class Recurrences {
  /** A host's finding of one day. */
  public record DayFinding(LocalDate day, Finding finding) {}

  private static final List<String> HARDWARE_COUNTERS =
      Counter.catalogue().stream().map(Counter::name).filter(EndHistory::pointsAtHardware).toList();

  private final Handle handle;

  Recurrences(Handle handle) {
    this.handle = handle;
  }

  /** A host's physical errors and flaps. */
  public List<Rise> hardwareRises(String host, Instant since) {
    return handle
        .createQuery(
            "SELECT body FROM rise WHERE host = :host AND time >= :since AND counter IN (<counters>) ORDER BY time, sequence, body")
        .bind("host", host)
        .bind("since", since.toEpochMilli())
        .bindList("counters", HARDWARE_COUNTERS)
        .map((row, unused) -> RiseJson.read(Columns.json(row, "body")))
        .list();
  }

  /** Hands over the cable steps one at a time: host by host, and each host's oldest first. */
  public void forEachStep(Instant since, Consumer<CableStep> action) {
    handle
        .select(
            "SELECT body FROM cable_step WHERE to_time >= ? ORDER BY host NULLS FIRST, to_time, body",
            since.toEpochMilli())
        .setFetchSize(1_000)
        .map((row, unused) -> CableStepJson.read(Columns.json(row, "body")))
        .forEach(action);
  }

  /** One finding for each host and day on which a job met a slow link or PCIe slot. */
  public List<DayFinding> slowDays(Instant since) {
    return handle
        .select(
            "SELECT time / %d AS day, MAX(body) AS body FROM job_finding WHERE time >= ? AND host <> '' AND kind IN ('link-degraded', 'pcie-degraded') GROUP BY host, 1 ORDER BY host, 1"
                .formatted(Days.MILLIS),
            since.toEpochMilli())
        .map(
            (row, unused) ->
                new DayFinding(
                    LocalDate.ofEpochDay(row.getLong("day")),
                    FindingJson.read(Columns.json(row, "body"))))
        .list();
  }

  /** Oldest first. */
  public List<ClosureJudge.Closure> closures(Instant since) {
    return handle
        .select(
            "SELECT host, time, action, reason FROM decision WHERE confirmed = 1 AND time >= ? AND action IN ('close', 'would-close') ORDER BY time, id",
            since.toEpochMilli())
        .map(
            (row, unused) ->
                new ClosureJudge.Closure(
                    row.getString("host"),
                    Columns.time(row, "time"),
                    row.getString("action").equals("close"),
                    row.getString("reason")))
        .list();
  }

  public SortedSet<LocalDate> sampledDays(String host, Instant since) {
    return days(host, since, "sample WHERE host = ? AND time >= ?", host, since.toEpochMilli());
  }

  public SortedSet<LocalDate> sweptDays(Instant since) {
    return days("", since, "sweep WHERE examined = 1 AND time >= ?", since.toEpochMilli());
  }

  /** The hosts heard from since some time. */
  public List<String> hostsHeard(Instant since) {
    return handle
        .select("SELECT name FROM host WHERE time >= ? ORDER BY name", since.toEpochMilli())
        .mapTo(String.class)
        .list();
  }

  /** The InfiniBand ports in the newest record of each of those hosts. */
  public Map<String, List<PortStatus>> ports(Instant since) {
    return handle
        .select(
            "SELECT host, body FROM host_port JOIN host ON host.name = host_port.host WHERE time >= ? ORDER BY host, guid",
            since.toEpochMilli())
        .map(
            (row, unused) ->
                Map.entry(row.getString("host"), PortStatusJson.read(Columns.json(row, "body"))))
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  /** The ports in the last sweep that are at neither end of a host's cable. */
  public int portsBetweenSwitches() {
    return handle
        .select(
            "SELECT port_count - 2 * (SELECT COUNT(*) FROM host_cable) FROM sweep WHERE examined = 1 ORDER BY time DESC LIMIT 1")
        .mapTo(int.class)
        .findOne()
        .orElse(0);
  }

  /** The days in a table, and those that retention has taken from it. */
  private SortedSet<LocalDate> days(
      String host, Instant since, String source, Object... arguments) {
    return Stream.of(
            handle.select("SELECT DISTINCT time / " + Days.MILLIS + " FROM " + source, arguments),
            handle.select(
                "SELECT day FROM watched_day WHERE host = ? AND day >= ?",
                host,
                since.toEpochMilli() / Days.MILLIS))
        .flatMap(query -> query.mapTo(long.class).list().stream())
        .map(LocalDate::ofEpochDay)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
