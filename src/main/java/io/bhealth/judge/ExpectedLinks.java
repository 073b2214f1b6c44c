package io.bhealth.judge;

import io.bhealth.model.BestSeen;
import io.bhealth.model.Expectation;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.LinkState;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Says what each port should be: what the host's rule asks, else the best that the port has been
 * seen at. A port that no rule names and that was never up is expected to be nothing.
 */
public final class ExpectedLinks {
  private ExpectedLinks() {}

  /**
   * The ports in order, each with its best and its expectation. Expected ports that the host does
   * not list are added as missing, and excluded ones are dropped.
   *
   * @param history what this method returned for an earlier sample; empty to start afresh
   */
  public static List<PortStatus> resolve(
      String host, List<PortStatus> seen, List<PortStatus> history, LinkPolicy policy) {
    Optional<LinkRule> rule = policy.ruleFor(host);
    Map<PortName, PortStatus> ports = new TreeMap<>();
    for (PortName name : rule.map(LinkRule::ports).orElse(List.of())) {
      ports.put(name, new PortStatus(name, null, null, true, Link.MISSING, null, null, null));
    }
    Map<PortName, PortStatus> earlier = new TreeMap<>();
    for (PortStatus port : history) {
      earlier.put(port.name(), port);
      ports.put(port.name(), port.withLink(Link.MISSING, null));
    }
    for (PortStatus port : seen) {
      PortStatus before = earlier.get(port.name());
      ports.put(port.name(), before == null ? port : remembering(port, before));
    }

    Set<String> excluded = policy.excludedOn(host);
    List<PortStatus> resolved = new ArrayList<>();
    for (PortStatus port : ports.values()) {
      BestSeen best = better(port.best(), shownBy(port));
      Expectation expected = expectation(port, best, rule);
      boolean ignored =
          excluded.contains(port.name().device()) || excluded.contains(port.name().toString());
      if (!ignored && (expected != null || port.link().state() != LinkState.MISSING)) {
        resolved.add(port.expecting(best, expected));
      }
    }
    return resolved;
  }

  private static PortStatus remembering(PortStatus port, PortStatus before) {
    boolean unread =
        port.link().state() == LinkState.UNKNOWN || port.link().state() == LinkState.MISSING;
    return new PortStatus(
        port.name(),
        port.guid() != null ? port.guid() : before.guid(),
        port.pciAddress() != null ? port.pciAddress() : before.pciAddress(),
        unread ? before.infiniband() : port.infiniband(),
        port.link(),
        port.pcie(),
        better(port.best(), before.best()),
        null);
  }

  private static @Nullable BestSeen shownBy(PortStatus port) {
    Link link = port.link();
    return link.state().isUp() ? new BestSeen(link.rateGbps(), link.width(), port.pcie()) : null;
  }

  /** Rate and width go together: 2X NDR is better than 4X EDR, and then 2X is what to expect. */
  private static @Nullable BestSeen better(@Nullable BestSeen one, @Nullable BestSeen other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    BestSeen link = one.rateGbps() == null || asLink(one).isWorseThan(asLink(other)) ? other : one;
    Pcie first = one.pcie();
    Pcie second = other.pcie();
    boolean secondIsFaster =
        first == null
            || (second != null
                && second.width() * second.speedGts() > first.width() * first.speedGts());
    return new BestSeen(link.rateGbps(), link.width(), secondIsFaster ? second : first);
  }

  private static Link asLink(BestSeen best) {
    return new Link(LinkState.ACTIVE, best.rateGbps(), best.width());
  }

  private static @Nullable Expectation expectation(
      PortStatus port, @Nullable BestSeen best, Optional<LinkRule> rule) {
    if (rule.isPresent()) {
      LinkRule asked = rule.get();
      boolean covered =
          asked.ports().isEmpty()
              ? port.infiniband() && best != null
              : asked.ports().contains(port.name());
      if (covered && (asked.rateGbps() != null || asked.width() != null || best == null)) {
        return new Expectation(Expectation.Source.RULE, asked.rateGbps(), asked.width());
      }
    }
    return best == null
        ? null
        : new Expectation(Expectation.Source.HISTORY, best.rateGbps(), best.width());
  }
}
