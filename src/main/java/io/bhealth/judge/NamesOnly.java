package io.bhealth.judge;

import io.bhealth.model.BestSeen;
import io.bhealth.model.Count;
import io.bhealth.model.Internal;
import io.bhealth.model.Inventory;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortTraits;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Reads the ports of a release that knew them by name alone. It lists a renamed adapter twice, once
 * as missing; it hands a best to whichever port has the name; and it cannot tell a virtual
 * function, an idle Ethernet function or FDR10.
 */
@Internal
public final class NamesOnly {
  private NamesOnly() {}

  /** A sample's ports, whichever release wrote it. */
  public static Inventory of(Sample sample) {
    List<PortStatus> excluded = sample.excluded();
    return excluded != null
        ? new Inventory(sample.statuses(), excluded)
        : new Inventory(read(sample.ports(), List.of()), List.of());
  }

  /** The ports as this release would have listed them, as far as that can be told. */
  public static List<PortStatus> read(List<PortSample> ports, List<PortStatus> history) {
    List<PortStatus> present = new ArrayList<>();
    List<PortStatus> missing = new ArrayList<>();
    for (PortSample port : ports) {
      (port.status().link().state() == LinkState.MISSING ? missing : present)
          .add(withTraits(port, ports));
    }
    SamePorts same = new SamePorts(history, present);
    List<PortStatus> read = new ArrayList<>();
    for (PortStatus port : present) {
      PortStatus before = same.earlier(port.name());
      Link link = port.link();
      BestSeen best = before == null ? null : before.best();
      if (best != null && best.fdr10() && Objects.equals(best.rateGbps(), link.rateGbps())) {
        link = new Link(link.state(), link.rateGbps(), link.width(), true);
      }
      boolean ownBest =
          before == null && history.stream().noneMatch(other -> other.name().equals(port.name()));
      read.add(
          port.withLink(link, port.pcie())
              .expecting(ownBest ? port.best() : null, port.expected()));
    }
    for (PortStatus port : missing) {
      if (!isAmong(port, read)
          && !isAmong(port, history)
          && PortHistory.bondOf(port, read) == null) {
        read.add(port);
      }
    }
    return read;
  }

  /**
   * The ports that may have taken an excluded name, and so go unread and unlisted: those whose own
   * name has passed to a stranger. Nobody knows how they are.
   */
  public static List<PortStatus> hidden(
      List<PortStatus> read, List<PortStatus> history, Instant now) {
    SamePorts same = new SamePorts(history, read);
    List<PortStatus> hidden = new ArrayList<>();
    for (PortStatus port : same.gone()) {
      if (same.nameNow(port.name()) == null && same.earlier(port.name()) == null) {
        hidden.add(PortHistory.displaced(port, now).withLink(Link.UNKNOWN, null));
      } else if (port.link().state() == LinkState.UNKNOWN && port.name().device().contains("@")) {
        hidden.add(port);
      }
    }
    return hidden;
  }

  private static PortStatus withTraits(PortSample sample, List<PortSample> ports) {
    PortStatus port = sample.status();
    boolean soft = PortTraits.isSoftDevice(port.name().device());
    boolean virtual =
        soft || ports.stream().anyMatch(other -> mayBeFunctionOf(port, other.status()));
    if (port.infiniband() && !virtual) {
      return port;
    }
    Map<String, Long> totals = new HashMap<>();
    Set<String> unreadable = new HashSet<>();
    sample
        .odometer()
        .forEach(
            (name, count) -> {
              totals.put(name, count.total());
              if (count.status() == Count.Status.UNREADABLE) {
                unreadable.add(name);
              }
            });
    return port.identifiedAs(port.name(), port.guid(), soft ? null : port.pciAddress())
        .with(new PortTraits(virtual, PortTraits.Rdma.shownBy(totals, unreadable), List.of()));
  }

  /** A virtual function has no PCIe link of its own, and follows one that has on the same bus. */
  private static boolean mayBeFunctionOf(PortStatus port, PortStatus other) {
    String address = port.pciAddress();
    String parent = other.pciAddress();
    return address != null
        && parent != null
        && !hasPcie(port)
        && hasPcie(other)
        && address.compareTo(parent) > 0
        && address.startsWith(parent.substring(0, parent.lastIndexOf(':') + 1));
  }

  private static boolean hasPcie(PortStatus port) {
    return port.pcie() != null || (port.best() != null && port.best().pcie() != null);
  }

  private static boolean isAmong(PortStatus port, List<PortStatus> others) {
    return others.stream()
        .anyMatch(
            other ->
                port.name().number() == other.name().number()
                    && ((port.guid() != null && port.guid().equals(other.guid()))
                        || (port.pciAddress() != null
                            && port.pciAddress().equals(other.pciAddress()))));
  }
}
