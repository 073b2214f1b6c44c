package io.bhealth.store;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.json.PortStatusJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Where hosts are plugged in, and what switch ports did between sweeps. */
public final class Cables {
  /** A host's cable. The port is null if only a description names the host. */
  public record Plug(String host, @Nullable PortName port, SwitchPort switchPort) {}

  private final Handle handle;

  Cables(Handle handle) {
    this.handle = handle;
  }

  public void addStep(CableStep step) {
    handle
        .createUpdate("INSERT INTO cable_step VALUES (?, ?, ?, ?, ?)")
        .bind(0, step.host() == null ? null : step.host().host())
        .bind(1, Columns.flag(step.cable().isBetweenSwitches()))
        .bind(2, step.from().toEpochMilli())
        .bind(3, step.to().toEpochMilli())
        .bind(4, Columns.text(CableStepJson.write(step)))
        .execute();
  }

  /** The notable steps of a host's cables that overlap a window, oldest first. */
  public List<CableStep> stepsOf(String host, Instant from, Instant to) {
    return steps(
        "host = ? AND to_time >= ? AND from_time <= ?",
        host,
        from.toEpochMilli(),
        to.toEpochMilli());
  }

  /** The same for all the hosts of a job. */
  List<CableStep> stepsOfHostsIn(JobRow job, Instant from, Instant to) {
    return steps(
        "host IN (SELECT host FROM run WHERE job = ?) AND to_time >= ? AND from_time <= ?",
        job.key(),
        from.toEpochMilli(),
        to.toEpochMilli());
  }

  /** The notable steps of all hosts' cables that end in a window, both ends included. */
  public List<CableStep> stepsOfHosts(Instant from, Instant to) {
    return steps(
        "between_switches = 0 AND host IS NOT NULL AND to_time BETWEEN ? AND ?",
        from.toEpochMilli(),
        to.toEpochMilli());
  }

  /** The notable steps of the cables between switches that overlap a window. */
  public List<CableStep> stepsBetweenSwitches(Instant from, Instant to) {
    return steps(
        "between_switches = 1 AND to_time >= ? AND from_time <= ?",
        from.toEpochMilli(),
        to.toEpochMilli());
  }

  /** The same for the cables that lead to no known host: between switches, or to other nodes. */
  public List<CableStep> stepsOfNoHost(Instant from, Instant to) {
    return steps(
        "host IS NULL AND to_time >= ? AND from_time <= ?", from.toEpochMilli(), to.toEpochMilli());
  }

  /** The notable steps of all cables that end at a sweep. */
  public List<CableStep> stepsEndingAt(Instant sweep) {
    // Naming both values lets the index be used.
    return steps("between_switches IN (0, 1) AND to_time = ?", sweep.toEpochMilli());
  }

  public void replacePlugs(List<Plug> plugs) {
    handle.execute("DELETE FROM host_cable");
    PreparedBatch batch = handle.prepareBatch("INSERT INTO host_cable VALUES (?, ?, ?, ?, ?)");
    for (Plug plug : plugs) {
      SwitchPort end = plug.switchPort();
      batch
          .bind(0, plug.host())
          .bind(1, plug.port() == null ? null : plug.port().toString())
          .bind(2, end.guid())
          .bind(3, end.name())
          .bind(4, end.number())
          .add();
    }
    batch.execute();
  }

  public List<Plug> plugsOf(String host) {
    return handle
        .select(
            "SELECT * FROM host_cable WHERE host = ? ORDER BY port NULLS FIRST, switch_guid, switch_port",
            host)
        .map(
            (row, unused) ->
                new Plug(
                    host,
                    Optional.ofNullable(row.getString("port"))
                        .flatMap(PortName::parse)
                        .orElse(null),
                    new SwitchPort(
                        row.getString("switch_guid"),
                        row.getString("switch_name"),
                        row.getInt("switch_port"))))
        .list();
  }

  /** Notes the port GUIDs in a host's newest sample. An adapter that moved is its new host's. */
  public void claimPorts(Sample sample) {
    handle.execute("DELETE FROM host_port WHERE host = ?", sample.host());
    for (PortStatus port : sample.statuses()) {
      if (port.guid() != null && port.infiniband() && port.link().state() != LinkState.MISSING) {
        Sql.execute(
            handle,
            "INSERT INTO host_port VALUES (?, ?, ?, ?) ON CONFLICT (host, guid) DO NOTHING",
            port.guid(),
            sample.host(),
            Columns.flag(sample.acceptedAt() != null),
            Columns.text(PortStatusJson.write(port)));
      }
    }
  }

  /** The hosts whose newest records hold any of these port GUIDs. */
  public Set<String> hostsClaiming(Set<String> guids) {
    return handle
        .select("SELECT guid, host FROM host_port")
        .map((row, unused) -> Map.entry(row.getString("guid"), row.getString("host")))
        .filter(claim -> guids.contains(claim.getKey()))
        .map(Map.Entry::getValue)
        .set();
  }

  /** Finds the hosts of adapters. */
  public AdapterOwners owners(LinkPolicy policy) {
    List<AdapterOwners.Claim> claims =
        handle
            .select(
                "SELECT host_port.*, host.received FROM host_port JOIN host ON host.name = host_port.host")
            .map(
                (row, unused) ->
                    new AdapterOwners.Claim(
                        row.getString("host"),
                        PortStatusJson.read(Columns.json(row, "body")),
                        row.getInt("accepted") == 1,
                        Columns.time(row, "received")))
            .list();
    List<String> hosts =
        new ArrayList<>(handle.select("SELECT name FROM host").mapTo(String.class).list());
    new Facts(handle)
        .find(Facts.Fact.UNHEARD_HOSTS)
        .filter(names -> !names.isEmpty())
        .ifPresent(names -> hosts.addAll(List.of(names.split(" "))));
    return new AdapterOwners(claims, new HashSet<>(hosts), policy);
  }

  private List<CableStep> steps(String condition, Object... arguments) {
    return Sql.list(
        handle,
        "SELECT body FROM cable_step WHERE " + condition + " ORDER BY to_time, body",
        row -> CableStepJson.read(Columns.json(row, "body")),
        arguments);
  }
}
