package io.bhealth.poller;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.judge.NamesOnly;
import io.bhealth.model.CableId;
import io.bhealth.model.HostChange;
import io.bhealth.model.HostChange.Kind;
import io.bhealth.model.Inventory;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PortStatus;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notes in a host's history what was done to it between two records, or two sweeps. */
final class ChangeFiler {
  private ChangeFiler() {}

  static void file(Tables tables, @Nullable Sample before, Sample sample) {
    List<HostChange> changes =
        before == null || before.isUnheard()
            ? sample.statuses().stream()
                .flatMap(port -> ofCable(null, port, sample.at().time()).stream())
                .toList()
            : between(before, sample);
    changes.forEach(
        change -> tables.hostChanges().add(sample.host(), change, RecordKey.of(sample)));
    // Symptoms go by a port's name, which may now be another port's.
    if (changes.stream().anyMatch(change -> change.kind() == Kind.RENAMED)) {
      tables.incidents().spend(sample.host());
    }
  }

  private static List<HostChange> between(Sample before, Sample sample) {
    List<HostChange> changes = new ArrayList<>();
    Moment at = sample.at();
    if (!before.at().bootId().equals(at.bootId())) {
      changes.add(new HostChange(at.time().minus(at.uptime()), Kind.REBOOT, null, null, null));
    }
    if (!before.statuses().equals(sample.statuses())) {
      changes.addAll(ofPorts(NamesOnly.of(before), NamesOnly.of(sample), at.time()));
    }
    return changes;
  }

  /** A port that is down or unseen keeps its last peer, so a move may take any number of sweeps. */
  static void file(Tables tables, Sweep earlier, Sweep later, AdapterOwners owners) {
    for (SweptPort port : later.ports().values()) {
      SweptPort before = earlier.ports().get(port.end());
      if (port.port().onSwitch()
          || before == null
          || Objects.equals(before.port().peer(), port.port().peer())) {
        continue;
      }
      SwitchPort was = earlier.peerOf(before).map(peer -> SwitchPort.of(peer.port())).orElse(null);
      SwitchPort now = later.peerOf(port).map(peer -> SwitchPort.of(peer.port())).orElse(null);
      HostEnd end = owners.of(port.port()).orElse(null);
      if (was != null && now != null && end != null) {
        tables
            .hostChanges()
            .add(
                end.host(),
                new HostChange(
                    later.time(),
                    Kind.CABLE_MOVED,
                    end.port() == null ? null : end.port().name(),
                    apart(was, now),
                    apart(now, was)),
                null);
      }
    }
  }

  /** Excluded ports are left out. An expected one that goes missing is a change of its link. */
  private static List<HostChange> ofPorts(Inventory earlier, Inventory later, Instant time) {
    SamePorts same = new SamePorts(earlier.all(), later.all());
    List<HostChange> changes = new ArrayList<>();
    for (PortStatus port : later.ports()) {
      PortStatus was = same.earlier(port.name());
      if (port.link().state() == LinkState.MISSING || isOnlyAskedFor(port)) {
        continue;
      }
      ofCable(was == null ? null : was.traits().cable(), port, time).ifPresent(changes::add);
      if (was == null || isOnlyAskedFor(was)) {
        changes.add(new HostChange(time, Kind.ADAPTER_ADDED, port.name(), null, identity(port)));
        continue;
      }
      Stream.of(
              new HostChange(
                  time, Kind.RENAMED, port.name(), was.name().toString(), port.name().toString()),
              new HostChange(
                  time, Kind.ADAPTER_MOVED, port.name(), was.pciAddress(), port.pciAddress()),
              // A port has another GUID under another link layer.
              was.infiniband() == port.infiniband()
                  ? new HostChange(
                      time, Kind.ADAPTER_REPLACED, port.name(), was.guid(), port.guid())
                  : new HostChange(time, Kind.LINK_LAYER, port.name(), layer(was), layer(port)))
          .filter(
              change ->
                  change.from() != null
                      && change.to() != null
                      && !change.from().equals(change.to()))
          .forEach(changes::add);
    }
    for (PortStatus port : earlier.ports()) {
      if (same.later(port.name()) == null && !isOnlyAskedFor(port)) {
        changes.add(new HostChange(time, Kind.ADAPTER_REMOVED, port.name(), identity(port), null));
      }
    }
    return changes;
  }

  private static Optional<HostChange> ofCable(
      @Nullable CableId was, PortStatus port, Instant time) {
    return Optional.ofNullable(port.traits().cable())
        .filter(cable -> !cable.equals(was))
        .map(
            cable ->
                new HostChange(
                    time,
                    was == null ? Kind.CABLE_SEEN : Kind.CABLE_REPLACED,
                    port.name(),
                    Objects.toString(was, null),
                    cable.toString()));
  }

  /** A rule names it, and no adapter has yet shown under that name. */
  private static boolean isOnlyAskedFor(PortStatus port) {
    LinkState state = port.link().state();
    return (state == LinkState.MISSING || state == LinkState.UNKNOWN)
        && port.guid() == null
        && port.pciAddress() == null
        && port.best() == null;
  }

  private static String identity(PortStatus port) {
    return (port.traits().virtual() ? "virtual, " : "")
        + "GUID "
        + Objects.toString(port.guid(), "unknown")
        + (port.pciAddress() == null ? "" : " at " + port.pciAddress());
  }

  private static @Nullable String layer(PortStatus port) {
    return port.infiniband() ? "InfiniBand" : port.showsLinkLayer() ? "Ethernet" : null;
  }

  /** A new switch may have been given its forerunner's name. */
  private static String apart(SwitchPort port, SwitchPort other) {
    return port.toString().equals(other.toString())
        ? port + " (" + port.guid() + ")"
        : port.toString();
  }
}
