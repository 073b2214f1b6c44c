package io.bhealth.judge;

import io.bhealth.model.BestSeen;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortTraits;
import io.bhealth.model.PortTraits.FormerName;
import io.bhealth.model.PortTraits.Rdma;
import io.bhealth.model.SamePorts;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Carries what is known of each port from one look to the next, whatever the port is called: its
 * best, its use and its former names. A port that is no longer listed is missing.
 */
final class PortHistory {
  private static final int MOST_FORMER_NAMES = 8;

  private PortHistory() {}

  /** The ports in order, each under a name of its own. */
  static List<PortStatus> follow(List<PortStatus> seen, List<PortStatus> history, Instant now) {
    List<PortStatus> sighted = withoutPlaceholders(seen);
    SamePorts same = new SamePorts(withoutPlaceholders(history), sighted);
    Map<PortName, PortStatus> ports = new TreeMap<>();
    for (PortStatus port : sighted) {
      PortStatus before = same.earlier(port.name());
      PortStatus read = withoutWildValues(port);
      PortStatus known = before == null ? read : remembering(read, withoutWildValues(before), now);
      ports.put(
          port.name(),
          isDoubtful(known, before)
              ? known
              : known.expecting(better(known.best(), shownBy(known)), null));
    }
    for (PortStatus port : same.gone()) {
      PortStatus bond = bondOf(port, ports.values());
      if (bond != null) {
        ports.put(bond.name(), answeringTo(bond, port, now));
      } else {
        PortStatus missing = withoutWildValues(port).withLink(Link.MISSING, null);
        missing = ports.containsKey(port.name()) ? displaced(missing, now) : missing;
        ports.put(missing.name(), missing);
      }
    }
    return new ArrayList<>(ports.values());
  }

  /** A port whose name has passed to another goes by that name and its place. */
  static PortStatus displaced(PortStatus port, Instant now) {
    String place =
        port.pciAddress() != null ? port.pciAddress() : Objects.toString(port.guid(), "gone");
    PortName name = new PortName(port.name().device() + "@" + place, port.name().number());
    return answeringTo(port.identifiedAs(name, port.guid(), port.pciAddress()), port, now);
  }

  static boolean isBond(PortStatus port) {
    return port.name().device().contains("_bond_");
  }

  /** The driver shows a card's bonded functions as one device, at the first one's address. */
  static @Nullable PortStatus bondOf(PortStatus port, Collection<PortStatus> ports) {
    for (PortStatus bond : ports) {
      if (isBond(bond)
          && bond.link().state() != LinkState.MISSING
          && !port.traits().virtual()
          && port.slot() != null
          && port.slot().equals(bond.slot())) {
        return bond;
      }
    }
    return null;
  }

  /** A port that only a rule has spoken of is for today's rules to add again. */
  private static List<PortStatus> withoutPlaceholders(List<PortStatus> ports) {
    List<PortStatus> real = new ArrayList<>();
    for (PortStatus port : ports) {
      if (port.link().state() != LinkState.MISSING
          || port.best() != null
          || port.guid() != null
          || port.pciAddress() != null) {
        real.add(port);
      }
    }
    return real;
  }

  /** An earlier release may have stored one as the best. */
  private static PortStatus withoutWildValues(PortStatus port) {
    BestSeen best = port.best();
    if (best != null) {
      Link link = best.link().believable();
      best =
          new BestSeen(link.rateGbps(), link.width(), Pcie.believable(best.pcie()), link.fdr10());
    }
    return port.withLink(port.link().believable(), Pcie.believable(port.pcie()))
        .expecting(best, null);
  }

  private static PortStatus remembering(PortStatus port, PortStatus before, Instant now) {
    boolean infiniband = port.showsLinkLayer() ? port.infiniband() : before.infiniband();
    // Another link layer, or a bond made or undone, is another link at the same address.
    boolean afresh =
        (before.showsLinkLayer() && infiniband != before.infiniband())
            || isBond(port) != isBond(before);
    boolean virtual =
        port.traits().virtual() || (before.traits().virtual() && port.pciAddress() == null);
    Rdma rdma = port.traits().rdma();
    if (infiniband && !virtual) {
      rdma = Rdma.PRESUMED;
    } else if (!afresh && before.traits().rdma().compareTo(rdma) > 0) {
      rdma = before.traits().rdma();
    }
    PortStatus known =
        new PortStatus(
            port.name(),
            port.guid() != null ? port.guid() : before.guid(),
            port.pciAddress() != null ? port.pciAddress() : before.pciAddress(),
            infiniband,
            port.link(),
            port.pcie(),
            afresh ? port.best() : better(port.best(), before.best()),
            null,
            new PortTraits(virtual, rdma, port.traits().formerNames()));
    return answeringTo(known, before, now);
  }

  /** The port, with the names of an earlier sighting among its former ones. */
  private static PortStatus answeringTo(PortStatus port, PortStatus before, Instant now) {
    PortTraits traits = port.traits();
    boolean renamed = !port.name().equals(before.name());
    if (!renamed && before.traits().formerNames().isEmpty()) {
      return port;
    }
    Map<String, FormerName> distinct = new LinkedHashMap<>();
    for (PortStatus one : List.of(before, port)) {
      for (FormerName former : one.traits().formerNames()) {
        distinct.put(former.name() + " " + former.until().toEpochMilli(), former);
      }
    }
    List<FormerName> names = new ArrayList<>(distinct.values());
    names.sort(Comparator.comparing(FormerName::until));
    if (renamed && (names.isEmpty() || !names.get(names.size() - 1).name().equals(before.name()))) {
      names.add(new FormerName(before.name(), now.truncatedTo(ChronoUnit.MILLIS)));
    }
    // The first stays: it is the one that the site's rules are likely to use.
    names.subList(1, Math.max(1, names.size() + 1 - MOST_FORMER_NAMES)).clear();
    return port.with(new PortTraits(traits.virtual(), traits.rdma(), List.copyOf(names)));
  }

  /**
   * A rate above the best has to show twice running, as one reading may be wild, unless the link
   * has plainly trained anew, to another width. Ethernet's widths are made up.
   */
  private static boolean isDoubtful(PortStatus port, @Nullable PortStatus before) {
    BestSeen best = port.best();
    Link link = port.link();
    return best != null
        && best.rateGbps() != null
        && best.link().isWorseThan(link)
        && (!port.infiniband() || Objects.equals(best.width(), link.width()))
        && (before == null
            || !before.link().state().isUp()
            || before.link().rateGbps() == null
            || before.link().isWorseThan(link));
  }

  private static @Nullable BestSeen shownBy(PortStatus port) {
    Link link = port.link();
    return link.state().isUp()
        ? new BestSeen(link.rateGbps(), link.width(), port.pcie(), link.fdr10())
        : null;
  }

  /** Rate and width go together: 2X NDR is better than 4X EDR, and then 2X is what to expect. */
  private static @Nullable BestSeen better(@Nullable BestSeen one, @Nullable BestSeen other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    BestSeen link = one.rateGbps() == null || one.link().isWorseThan(other.link()) ? other : one;
    Pcie first = one.pcie();
    Pcie second = other.pcie();
    boolean secondIsFaster =
        first == null
            || (second != null
                && second.width() * second.speedGts() > first.width() * first.speedGts());
    return new BestSeen(
        link.rateGbps(), link.width(), secondIsFaster ? second : first, link.fdr10());
  }
}
