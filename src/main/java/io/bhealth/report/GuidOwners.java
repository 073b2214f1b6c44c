package io.bhealth.report;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.model.HostNames;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the host that an adapter is in, by the GUID of a port or of the adapter itself. */
final class GuidOwners {
  private GuidOwners() {}

  /** Empty if no host has it, or several do. */
  static Optional<String> find(Tables tables, String guid) {
    Set<String> hosts = tables.cables().hostsClaiming(Set.of(guid));
    if (hosts.isEmpty()) {
      hosts = swept(tables, guid);
    }
    if (hosts.isEmpty()) {
      hosts = unclaimed(tables, guid);
    }
    return hosts.size() == 1 ? hosts.stream().findFirst() : Optional.empty();
  }

  /** Records hold only the ports' GUIDs. A sweep says which node each belongs to. */
  private static Set<String> swept(Tables tables, String guid) {
    List<FabricPort> ports =
        tables.sweeps().latest(1).stream()
            .flatMap(row -> tables.sweeps().topology(row).ports().values().stream())
            .map(SweptPort::port)
            .filter(port -> !port.onSwitch())
            .filter(port -> guid.equals(port.end().node()) || guid.equals(port.portGuid()))
            .toList();
    if (ports.isEmpty()) {
      return Set.of();
    }
    AdapterOwners owners = tables.cables().owners(new LinkPolicy(List.of(), List.of()));
    HostNames known = new HostNames(KnownHosts.all(tables));
    return ports.stream()
        .flatMap(port -> owners.of(port).flatMap(end -> known.find(end.host())).stream())
        .collect(Collectors.toSet());
  }

  /** Ethernet ports, and adapters that have gone missing, show only in their hosts' records. */
  private static Set<String> unclaimed(Tables tables, String guid) {
    return tables.hosts().all().stream()
        .flatMap(host -> tables.samples().newestOf(host).stream())
        .filter(sample -> sample.statuses().stream().anyMatch(port -> guid.equals(port.guid())))
        .map(Sample::host)
        .collect(Collectors.toSet());
  }
}
