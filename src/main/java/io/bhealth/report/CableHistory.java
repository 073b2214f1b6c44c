package io.bhealth.report;

import io.bhealth.model.CableFault;
import io.bhealth.model.CableId;
import io.bhealth.model.HostChange;
import io.bhealth.model.KnownCable;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** When one host's cables came, and what was found at them before. */
final class CableHistory {
  /** For so long, a host's last word on its cables stands against another's later one. */
  private static final Duration RECENT = Duration.ofMinutes(30);

  private final Tables tables;
  private final String host;
  private final List<PortStatus> ports;
  private final Map<PortName, List<HostChange>> changes = new HashMap<>();

  CableHistory(Tables tables, String host, List<PortStatus> ports) {
    this.tables = tables;
    this.host = host;
    this.ports = ports;
    PastNames names = new PastNames(ports);
    for (HostChange change : tables.hostChanges().since(host, Instant.EPOCH)) {
      if (change.port() != null
          && (change.kind() == HostChange.Kind.CABLE_SEEN
              || change.kind() == HostChange.Kind.CABLE_REPLACED)) {
        List<HostChange> own =
            changes.computeIfAbsent(
                names.today(change.port(), change.time()), unused -> new ArrayList<>());
        if (own.isEmpty() || !Objects.equals(own.get(own.size() - 1).to(), change.to())) {
          own.add(change);
        }
      }
    }
  }

  /** Oldest first. */
  List<HostChange> swaps(PortName port) {
    return changes.getOrDefault(port, List.of()).stream()
        .filter(change -> change.kind() == HostChange.Kind.CABLE_REPLACED)
        .toList();
  }

  /** When the present cable was first read there; the epoch if that is no longer known. */
  Instant arrival(PortName port) {
    List<HostChange> own = changes.getOrDefault(port, List.of());
    return own.isEmpty() ? Instant.EPOCH : own.get(own.size() - 1).time();
  }

  /**
   * A cable's two ends, and the legs of a split one, share a serial number. So it has moved only if
   * it came here after the fault, and no longer has a link where that was.
   */
  List<KnownCable> known(Instant now) {
    List<KnownCable> known = new ArrayList<>();
    for (PortStatus port : ports) {
      CableId cable = port.traits().cable();
      if (cable == null) {
        continue;
      }
      Instant arrived = arrival(port.name());
      Instant heardSince = Collections.min(List.of(arrived, now.minus(RECENT)));
      List<CableFault> faults =
          tables.cableFaults().of(cable).stream()
              .filter(fault -> fault.first().isBefore(arrived) && !wasAt(port, fault))
              .filter(fault -> !isStillThere(cable, fault, heardSince) && !wasShared(fault))
              .sorted(Comparator.comparing(fault -> !fault.isTelling()))
              .toList();
      if (!faults.isEmpty()) {
        known.add(new KnownCable(port.name(), cable, arrived, faults));
      }
    }
    return known;
  }

  private boolean wasAt(PortStatus port, CableFault fault) {
    return fault.host().equals(host)
        && new PastNames(ports).today(fault.port(), fault.last()).equals(port.name());
  }

  private boolean isStillThere(CableId cable, CableFault fault, Instant heardSince) {
    List<PortStatus> there =
        tables
            .hosts()
            .find(fault.host())
            .filter(row -> !row.time().isBefore(heardSince))
            .flatMap(tables.samples()::newestOf)
            .map(Sample::statuses)
            .orElse(List.of());
    PortName name = new PastNames(there).today(fault.port(), fault.last());
    return there.stream()
        .anyMatch(
            port ->
                port.name().equals(name)
                    && port.link().state().isUp()
                    && cable.equals(port.traits().cable()));
  }

  /** An incident shows only after its first hosts were judged. */
  private boolean wasShared(CableFault fault) {
    return tables.incidents().ofHost(fault.host(), fault.first()).accountFor(fault.finding());
  }
}
