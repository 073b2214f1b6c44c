package io.bhealth.model;

import java.util.List;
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
    @Nullable Expectation expected,
    PortTraits traits) {
  /** A physical port that has always had its name. */
  public PortStatus(
      PortName name,
      @Nullable String guid,
      @Nullable String pciAddress,
      boolean infiniband,
      Link link,
      @Nullable Pcie pcie,
      @Nullable BestSeen best,
      @Nullable Expectation expected) {
    this(name, guid, pciAddress, infiniband, link, pcie, best, expected, PortTraits.PLAIN);
  }

  public PortStatus withLink(Link newLink, @Nullable Pcie newPcie) {
    return new PortStatus(
        name, guid, pciAddress, infiniband, newLink, newPcie, best, expected, traits);
  }

  public PortStatus identifiedAs(
      PortName newName, @Nullable String newGuid, @Nullable String newPciAddress) {
    return new PortStatus(
        newName, newGuid, newPciAddress, infiniband, link, pcie, best, expected, traits);
  }

  public PortStatus expecting(@Nullable BestSeen newBest, @Nullable Expectation newExpected) {
    return new PortStatus(
        name, guid, pciAddress, infiniband, link, pcie, newBest, newExpected, traits);
  }

  /** False for a port that is down with nothing expected of it, such as one never cabled. */
  @Internal
  public PortStatus with(PortTraits newTraits) {
    return new PortStatus(
        name, guid, pciAddress, infiniband, link, pcie, best, expected, newTraits);
  }

  /** False for a port with nothing expected of it that is down, or has never carried RDMA. */
  public boolean isInUse() {
    return expected != null || (!link.state().isDown() && servesRdma());
  }

  /** In use, and not merely a fast Ethernet function whose speed is watched. */
  @Internal
  public boolean isOfTheFabric() {
    return isInUse()
        && (servesRdma() || (expected != null && expected.source() == Expectation.Source.RULE));
  }

  /** Whether a rule says that no fault of this port fails its host. */
  @Internal
  public boolean onlyWarns() {
    return expected != null && expected.onlyWarns();
  }

  /** A finding, which is at most a warning if it is about this port and the port only warns. */
  @Internal
  public Finding temper(Finding finding) {
    return onlyWarns() && finding.port() != null && finding.port().name().equals(name)
        ? finding.asWarning("its links rule only warns")
        : finding;
  }

  /** The same for a finding about any of a host's ports. */
  @Internal
  public static Finding temper(Finding finding, List<PortStatus> ports) {
    Finding tempered = finding;
    for (PortStatus port : ports) {
      tempered = port.temper(tempered);
    }
    return tempered;
  }

  /** False for an Ethernet or virtual function that has never been seen to carry any. */
  @Internal
  public boolean servesRdma() {
    return traits.rdma() == PortTraits.Rdma.PRESUMED || traits.rdma() == PortTraits.Rdma.CARRIED;
  }

  /** False if {@link #infiniband} says no only because the link layer was not read. */
  @Internal
  public boolean showsLinkLayer() {
    return infiniband || traits.rdma() != PortTraits.Rdma.PRESUMED;
  }

  /** The PCI address without its function, which a card's ports share. */
  @Internal
  public @Nullable String slot() {
    return pciAddress == null
        ? null
        : pciAddress.substring(0, Math.max(0, pciAddress.lastIndexOf('.')));
  }
}
