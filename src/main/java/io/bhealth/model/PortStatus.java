package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/**
 * A host's port, its link, and what is expected of it.
 *
 * @param guid the port GUID, as {@code 0x} and 16 lower-case hex digits
 * @param infiniband whether the link layer is InfiniBand, which promises the standard counters
 * @param expected null for a port that no rule names and that was never up
 */
public record PortStatus(
    PortName name,
    @Nullable String guid,
    @Nullable String pciAddress,
    boolean infiniband,
    Link link,
    @Nullable Pcie pcie,
    @Nullable BestSeen best,
    @Nullable Expectation expected) {

  public PortStatus withLink(Link newLink, @Nullable Pcie newPcie) {
    return new PortStatus(name, guid, pciAddress, infiniband, newLink, newPcie, best, expected);
  }

  public PortStatus identifiedAs(
      PortName newName, @Nullable String newGuid, @Nullable String newPciAddress) {
    return new PortStatus(newName, newGuid, newPciAddress, infiniband, link, pcie, best, expected);
  }

  public PortStatus expecting(@Nullable BestSeen newBest, @Nullable Expectation newExpected) {
    return new PortStatus(name, guid, pciAddress, infiniband, link, pcie, newBest, newExpected);
  }

  /** False for a port that is down with nothing expected of it, such as one never cabled. */
  public boolean isInUse() {
    return expected != null || !link.state().isDown();
  }
}
