package io.bhealth.judge;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.SamePorts;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the ports of old findings again, whatever they are called by now. */
@Internal
public final class PortsToday {
  private PortsToday() {}

  /** In the findings' order. One that has gone keeps its name. */
  public static List<PortName> of(List<Finding> findings, List<PortStatus> today) {
    List<PortStatus> named =
        findings.stream()
            .flatMap(finding -> Stream.ofNullable(finding.port()))
            .distinct()
            .map(
                port ->
                    new PortStatus(
                        port.name(),
                        port.guid(),
                        port.pciAddress(),
                        true,
                        Link.UNKNOWN,
                        null,
                        null,
                        null))
            .toList();
    SamePorts same = new SamePorts(named, today);
    return named.stream()
        .map(port -> Objects.requireNonNullElse(same.later(port.name()), port).name())
        .distinct()
        .toList();
  }
}
