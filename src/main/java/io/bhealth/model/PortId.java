package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** What someone in the machine room needs to find a port. */
public record PortId(PortName name, @Nullable String guid, @Nullable String pciAddress) {
  public static PortId of(PortStatus port) {
    return new PortId(port.name(), port.guid(), port.pciAddress());
  }
}
