package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.Span;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.json.PortStatusJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where hosts are plugged in, and what switch ports did between sweeps. */
public final class Cables {
  /** A host's cable. The port is null if only a description names the host. */
  public record Plug(String host, @Nullable PortName port, SwitchPort switchPort) {}

  private final Sql sql;

  Cables(Sql sql) {
    this.sql = sql;
  }

  public void addStep(CableStep step) {
    sql.execute(
        "INSERT INTO cable_step VALUES (?, ?, ?, ?, ?)",
        step.host() == null ? null : step.host().host(),
        step.cable().isBetweenSwitches(),
        step.from(),
        step.to(),
        Columns.text(CableStepJson.write(step)));
  }

  /** The notable steps of a host's cables that overlap a window, oldest first. */
  public List<CableStep> stepsOf(String host, Instant from, Instant to) {
    return steps("host = ? AND to_time >= ? AND from_time <= ?", host, from, to);
  }

  /** The same for all the hosts of a job, from its first record until it is over. */
  Memo<JobRow, List<CableStep>> stepsOfHostsInJobs() {
    return Memo.of(
        sql,
        "SELECT host, body FROM cable_step WHERE host IN (SELECT host FROM run WHERE job = ?) AND to_time >= ? AND (from_time <= ? OR EXISTS (SELECT 1 FROM run WHERE job = ? AND state = 'no-end')) ORDER BY to_time, body",
        job -> new Object[] {job.key(), job.firstTime(), job.lastTime(), job.key()},
        Cables::read);
  }

  List<CableStep> stepsOf(List<HostRun> runs) {
    Span span = Span.of(runs);
    return sql.list(
        "SELECT host, body FROM cable_step WHERE host IN (?) AND to_time >= ? AND from_time <= ? ORDER BY to_time, body",
        Cables::read,
        runs.stream().map(HostRun::host).distinct().toList(),
        span.start(),
        span.end());
  }

  /** What a host is judged on after a sweep: the steps of its cables in the time up to it. */
  Memo<String, List<CableStep>> stepsUpTo(Instant sweep, Duration span) {
    return Memo.of(
        sql,
        "SELECT host, body FROM cable_step WHERE host = ? AND to_time BETWEEN ? AND ? ORDER BY to_time, body",
        host -> new Object[] {host, sweep.minus(span), sweep},
        Cables::read);
  }

  private static CableStep read(ResultSet row) throws SQLException {
    return row.getString("host") == null
        ? CableStepJson.read(Columns.json(row, "body"))
        : DamagedException.decoding("sweep step", row, CableStepJson::read);
  }

  /** The notable steps of all hosts' cables that end in a window, both ends included. */
  public List<CableStep> stepsOfHosts(Instant from, Instant to) {
    return steps("between_switches = 0 AND host IS NOT NULL AND to_time BETWEEN ? AND ?", from, to);
  }

  /** The notable steps of the cables between switches that overlap a window. */
  public List<CableStep> stepsBetweenSwitches(Instant from, Instant to) {
    return steps("between_switches = 1 AND to_time >= ? AND from_time <= ?", from, to);
  }

  /** The same for the cables that lead to no known host: between switches, or to other nodes. */
  public List<CableStep> stepsOfNoHost(Instant from, Instant to) {
    return steps("host IS NULL AND to_time >= ? AND from_time <= ?", from, to);
  }

  /** The notable steps of all cables that end at a sweep. */
  public List<CableStep> stepsEndingAt(Instant sweep) {
    // Naming both values lets the index be used.
    return steps("between_switches IN (0, 1) AND to_time = ?", sweep);
  }

  public void replacePlugs(List<Plug> plugs) {
    sql.execute("DELETE FROM host_cable");
    for (Plug plug : plugs) {
      SwitchPort end = plug.switchPort();
      sql.execute(
          "INSERT INTO host_cable VALUES (?, ?, ?, ?, ?)",
          plug.host(),
          Objects.toString(plug.port(), null),
          end.guid(),
          end.name(),
          end.number());
    }
  }

  public List<Plug> plugsOf(String host) {
    return requireNonNull(plugsOf(Set.of(host)).get(host));
  }

  @Internal
  public Map<String, List<Plug>> plugsOf(Set<String> hosts) {
    return sql.listEach(
        "SELECT * FROM host_cable WHERE host = ? ORDER BY port NULLS FIRST, switch_guid, switch_port",
        hosts,
        host -> new Object[] {host},
        row ->
            new Plug(
                row.getString("host"),
                Optional.ofNullable(row.getString("port")).flatMap(PortName::parse).orElse(null),
                new SwitchPort(
                    row.getString("switch_guid"),
                    row.getString("switch_name"),
                    row.getInt("switch_port"))));
  }

  /** Notes the port GUIDs in a host's newest sample. An adapter that moved is its new host's. */
  public void claimPorts(Sample sample) {
    sql.execute("DELETE FROM host_port WHERE host = ?", sample.host());
    claimFirstPorts(sample);
  }

  /** The same for a host that has claimed none. */
  @Internal
  public void claimFirstPorts(Sample sample) {
    for (PortStatus port : sample.statuses()) {
      if (port.guid() != null && port.infiniband() && port.link().state() != LinkState.MISSING) {
        sql.execute(
            "INSERT INTO host_port VALUES (?, ?, ?, ?) ON CONFLICT (host, guid) DO NOTHING",
            port.guid(),
            sample.host(),
            sample.acceptedAt() != null,
            Columns.text(PortStatusJson.write(port)));
      }
    }
  }

  /** The hosts whose newest records hold any of these port GUIDs. */
  public Set<String> hostsClaiming(Set<String> guids) {
    return new LinkedHashSet<>(
        sql.list("SELECT host FROM host_port WHERE guid IN (?) ORDER BY host", Sql.TEXT, guids));
  }

  /** Finds the hosts of adapters. */
  public AdapterOwners owners(LinkPolicy policy) {
    List<AdapterOwners.Claim> claims =
        sql.list(
            "SELECT host_port.*, host.received FROM host_port JOIN host ON host.name = host_port.host",
            row ->
                new AdapterOwners.Claim(
                    row.getString("host"),
                    PortStatusJson.read(Columns.json(row, "body")),
                    row.getInt("accepted") == 1,
                    Columns.time(row, "received")));
    List<String> hosts = new ArrayList<>(sql.list("SELECT name FROM host", Sql.TEXT));
    new Facts(sql)
        .find(Facts.Fact.UNHEARD_HOSTS)
        .filter(names -> !names.isEmpty())
        .ifPresent(names -> hosts.addAll(List.of(names.split(" "))));
    return new AdapterOwners(claims, new HashSet<>(hosts), policy);
  }

  private List<CableStep> steps(String condition, Object... arguments) {
    return sql.list(
        "SELECT host, body FROM cable_step WHERE " + condition + " ORDER BY to_time, body",
        Cables::read,
        arguments);
  }
}
