package io.bhealth.judge.dump;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.model.Finding;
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

  /** The audit's findings, then ibdiagnet's own. */
  public static List<Finding> of(Dump dump, AdapterOwners owners) {
    return Stream.concat(
            SettingsAudit.of(dump.settings(), dump.devices()).stream(), dump.reported().stream())
        .map(new DumpFindings(dump, owners)::placed)
        .toList();
  }

  private Finding placed(Remark remark) {
    FabricEnd end = remark.end();
    if (end == null) {
      return Finding.of(
          remark.kind(), Severity.WARN, null, null, remark.summary(), remark.message());
    }
    Device device = dump.devices().get(end.node());
    String portGuid = dump.adapterGuids().get(end);
    String name = device == null ? "" : device.name();
    Optional<HostEnd> host =
        portGuid == null
            ? Optional.empty()
            : owners.of(new FabricPort(end, "", false, name, portGuid, 0, Link.UNKNOWN, null));
    String where =
        (name + " " + end.node()).strip()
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
