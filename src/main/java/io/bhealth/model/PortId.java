package io.bhealth.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What someone in the machine room needs to find a port.
 *
 * @param cable the last that was read there. A port is the same whatever is plugged into it, so
 *     this plays no part in equality
 */
public record PortId(
    PortName name,
    @Nullable String guid,
    @Nullable String pciAddress,
    @Internal @Nullable CableId cable) {
  /** One whose cable is unknown. */
  public PortId(PortName name, @Nullable String guid, @Nullable String pciAddress) {
    this(name, guid, pciAddress, null);
  }

  public static PortId of(PortStatus port) {
    return new PortId(port.name(), port.guid(), port.pciAddress(), port.traits().cable());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PortId port
        && name.equals(port.name)
        && Objects.equals(guid, port.guid)
        && Objects.equals(pciAddress, port.pciAddress);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, guid, pciAddress);
  }
}
