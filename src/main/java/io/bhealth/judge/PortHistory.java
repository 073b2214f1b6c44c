package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Carries what is known of each port from one look to the next, whatever the port is called: its
 * best, its use and its former names. A port that is no longer listed is missing.
 */
final class PortHistory {
  private static final int MOST_FORMER_NAMES = 8;
  private static final int RARE_LANES = 8;

  private PortHistory() {}

  /** The ports in order, each under a name of its own. */
  static List<PortStatus> follow(List<PortStatus> seen, List<PortStatus> history, Instant now) {
    List<PortStatus> sighted = withoutPlaceholders(seen);
    SamePorts same = new SamePorts(withoutPlaceholders(history), sighted);
    Map<PortName, PortStatus> ports = new TreeMap<>();
    List<PortName> newLinks = new ArrayList<>();
    for (PortStatus port : sighted) {
      PortStatus before = same.earlier(port.name());
      PortStatus read = withoutWildValues(port);
      PortStatus known = before == null ? read : remembering(read, withoutWildValues(before), now);
      ports.put(
          port.name(),
          isDoubtful(known, before)
              ? known
              : known.expecting(better(known.best(), shownBy(known)), null));
      if (!history.isEmpty() && isTrained(read) && (before == null || before.best() == null)) {
        newLinks.add(port.name());
      }
    }
    List<PortStatus> gone = new ArrayList<>(same.gone());
    for (PortName name : newLinks) {
      takeOver(name, ports, gone, now);
    }
    for (PortStatus port : gone) {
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

  /**
   * A port that has a link for the first time takes the place of a like one, no faster, that is
   * gone or down: a card was replaced in another slot, or a cable moved to the next port.
   */
  private static void takeOver(
      PortName name, Map<PortName, PortStatus> ports, List<PortStatus> gone, Instant now) {
    PortStatus heir = requireNonNull(ports.get(name));
    List<PortStatus> lost = new ArrayList<>(gone);
    ports.values().stream()
        .filter(port -> port.link().state() == LinkState.DOWN)
        .forEach(lost::add);
    PortStatus former = null;
    for (PortStatus port : lost) {
      if (mayTakeOver(heir, port)
          && (former == null || bestLink(former).isWorseThan(bestLink(port)))) {
        former = port;
      }
    }
    if (former == null) {
      return;
    }
    heir = heir.expecting(heir.best() == null ? former.best() : heir.best(), null);
    if (gone.remove(former)) {
      ports.put(name, answeringTo(heir, former, now));
    } else {
      ports.put(name, heir);
      ports.put(former.name(), former.expecting(null, null));
    }
  }

  private static boolean mayTakeOver(PortStatus heir, PortStatus lost) {
    Double rate = heir.link().rateGbps();
    Double best = bestLink(lost).rateGbps();
    return heir.infiniband() == lost.infiniband()
        && !heir.traits().virtual()
        && !lost.traits().virtual()
        && !isBond(heir)
        && lost.servesRdma()
        && rate != null
        && best != null
        && rate >= best;
  }

  private static Link bestLink(PortStatus port) {
    return port.best() == null ? Link.UNKNOWN : port.best().link();
  }

  private static boolean isTrained(PortStatus port) {
    return port.link().state().isUp() || port.link().state().awaitsManager();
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
    // A link that was in use is owed until there is one of the new kind.
    boolean owed = before.best() != null && before.servesRdma() && !isTrained(port);
    boolean infiniband = (port.showsLinkLayer() && !owed) ? port.infiniband() : before.infiniband();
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
            new PortTraits(
                virtual,
                rdma,
                port.traits().formerNames(),
                port.traits().cable() != null ? port.traits().cable() : before.traits().cable()));
    return answeringTo(known, before, now);
  }

  /** The port, with the names of an earlier sighting among its former ones. */
  private static PortStatus answeringTo(PortStatus port, PortStatus before, Instant now) {
    PortTraits traits = port.traits();
    boolean renamed = !port.name().equals(before.name());
    if (!renamed && before.traits().formerNames().isEmpty()) {
      return port;
    }
    List<FormerName> told = new ArrayList<>(before.traits().formerNames());
    told.addAll(traits.formerNames());
    told.sort(Comparator.comparing(FormerName::until));
    if (renamed) {
      told.add(new FormerName(before.name(), now.truncatedTo(ChronoUnit.MILLIS)));
    }
    // A name is not lost twice running: a host whose state was put back has noticed the rename
    // again.
    List<FormerName> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (FormerName former : told) {
      if (seen.add(former.name() + " " + former.until().toEpochMilli())
          && (names.isEmpty() || !names.get(names.size() - 1).name().equals(former.name()))) {
        names.add(former);
      }
    }
    // The first stays: it is the one that the site's rules are likely to use.
    names.subList(1, Math.max(1, names.size() + 1 - MOST_FORMER_NAMES)).clear();
    return port.with(
        new PortTraits(traits.virtual(), traits.rdma(), List.copyOf(names), traits.cable()));
  }

  /**
   * A rate above the best has to show twice running, as one reading may be wild, unless the link
   * has plainly trained anew, to another usual width. Ethernet's widths are made up.
   */
  private static boolean isDoubtful(PortStatus port, @Nullable PortStatus before) {
    BestSeen best = port.best();
    Link link = port.link();
    return best != null
        && best.rateGbps() != null
        && best.link().isWorseThan(link)
        && (!port.infiniband()
            || Objects.equals(best.width(), link.width())
            || Objects.equals(link.width(), RARE_LANES))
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
