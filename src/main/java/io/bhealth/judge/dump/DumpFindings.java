package io.bhealth.judge.dump;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.Severity;
import io.bhealth.model.dump.Device;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.dump.Remark;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.HostEnd;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Places a dump's remarks: on a host where one is known, and always by GUID. All are warnings. */
public final class DumpFindings {
  private final Dump dump;
  private final AdapterOwners owners;

  private DumpFindings(Dump dump, AdapterOwners owners) {
    this.dump = dump;
    this.owners = owners;
  }

  /** Under the default limits. */
  public static List<Finding> of(Dump dump, AdapterOwners owners) {
    return of(dump, owners, Limits.defaults());
  }

  /** The audit's findings, then ibdiagnet's own, then those of signals and modules. */
  @Internal
  public static List<Finding> of(Dump dump, AdapterOwners owners, Limits limits) {
    DumpFindings places = new DumpFindings(dump, owners);
    return Stream.of(
            SettingsAudit.of(dump.settings(), dump.devices()),
            dump.reported(),
            PhysicsAudit.of(
                dump, end -> limits.on(places.hostAt(end).map(HostEnd::host).orElse(null))))
        .flatMap(List::stream)
        .map(places::placed)
        .toList();
  }

  private String nameAt(FabricEnd end) {
    Device device = dump.devices().get(end.node());
    return device == null ? "" : device.name();
  }

  private Optional<HostEnd> hostAt(FabricEnd end) {
    String portGuid = dump.adapterGuids().get(end);
    return portGuid == null
        ? Optional.empty()
        : owners.of(new FabricPort(end, "", false, nameAt(end), portGuid, 0, Link.UNKNOWN, null));
  }

  private Finding placed(Remark remark) {
    FabricEnd end = remark.end();
    if (end == null) {
      return Finding.of(
          remark.kind(), Severity.WARN, null, null, remark.summary(), remark.message());
    }
    String portGuid = dump.adapterGuids().get(end);
    Optional<HostEnd> host = hostAt(end);
    String where =
        (nameAt(end) + " " + end.node()).strip()
            + (end.port() == 0 ? "" : " port " + end.port())
            + (portGuid == null ? "" : " (port GUID " + portGuid + ")");
    return Finding.of(
        remark.kind(),
        Severity.WARN,
        host.map(HostEnd::host).orElse(null),
        host.map(HostEnd::port).orElse(null),
        remark.summary(),
        where + ": " + remark.message());
  }
}
