package io.bhealth.judge;

import io.bhealth.model.BestSeen;
import io.bhealth.model.Expectation;
import io.bhealth.model.Internal;
import io.bhealth.model.Inventory;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortTraits;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Says what each port should be: what the host's rule asks, else the best that the port has been
 * seen at. A port that no rule names is expected to be nothing if it was never up, is virtual, or
 * is an Ethernet function that has never carried RDMA. {@link PortHistory} and {@link NamedPorts}
 * say which port is which.
 */
public final class ExpectedLinks {
  /** Nobody manages a host over this, so while such a link is up, its speed counts. */
  private static final double FABRIC_GBPS = 100;

  /** A driver takes its adapters one by one. */
  private static final Duration PROBING = Duration.ofMinutes(1);

  /** The driver itself may come as late as the timer's first sample. */
  private static final Duration DRIVER_LOADING = Duration.ofMinutes(3);

  private static final Moment SETTLED = new Moment("", DRIVER_LOADING, Instant.EPOCH);

  private ExpectedLinks() {}

  /**
   * The ports in order, each with its best and its expectation. Expected ports that the host does
   * not list are added as missing, and excluded ones are dropped.
   *
   * @param history what this method returned for an earlier sample; empty to start afresh
   */
  public static List<PortStatus> resolve(
      String host, List<PortStatus> seen, List<PortStatus> history, LinkPolicy policy) {
    return resolve(
            host,
            new Inventory(seen, List.of()),
            new Inventory(history, List.of()),
            policy,
            SETTLED)
        .ports();
  }

  /** A stored sample's ports under rules that may have changed since. */
  static List<PortStatus> again(Sample sample, LinkPolicy policy) {
    Inventory stored =
        new Inventory(sample.statuses(), Objects.requireNonNullElse(sample.excluded(), List.of()));
    return resolve(sample.host(), stored, Inventory.NONE, policy, SETTLED).ports();
  }

  /** The same at some moment, for ports of which some were left unread. */
  @Internal
  public static Inventory resolve(
      String host, Inventory seen, Inventory history, LinkPolicy policy, Moment now) {
    Map<PortName, PortStatus> ports = new TreeMap<>();
    PortHistory.follow(seen.all(), history.all(), now.time())
        .forEach(port -> ports.put(port.name(), port));
    Set<String> words = policy.excludedOn(host);
    Set<PortName> ignored =
        ignored(words, List.copyOf(ports.values()), history.all().isEmpty() ? seen : history);
    Set<PortName> unread = new HashSet<>();
    seen.excluded().stream()
        .filter(port -> port.link().state() == LinkState.UNKNOWN)
        .forEach(port -> unread.add(port.name()));

    List<LinkRule> rules = policy.rulesFor(host);
    Set<PortName> spokenFor = new HashSet<>(ignored);
    spokenFor.addAll(unread);
    LinkRule forTheRest = null;
    for (LinkRule rule : rules) {
      spokenFor.addAll(rule.ports());
      forTheRest = forTheRest == null && rule.isForAllPorts() ? rule : forTheRest;
    }
    Map<PortName, LinkRule> named = new HashMap<>();
    List<PortStatus> listed = List.copyOf(ports.values());
    for (LinkRule rule : rules) {
      for (PortName name : NamedPorts.of(rule, listed, spokenFor)) {
        named.putIfAbsent(name, rule);
        spokenFor.add(name);
        if (!name.isAmong(words) && !policy.mayBeUnread(host, name, rule)) {
          ports.putIfAbsent(
              name, new PortStatus(name, null, null, true, Link.MISSING, null, null, null));
        }
      }
    }
    List<PortStatus> resolved = new ArrayList<>();
    List<PortStatus> excluded = new ArrayList<>();
    for (PortStatus port : ports.values()) {
      Expectation expected = expectation(port, named.get(port.name()), forTheRest);
      if (ignored.contains(port.name()) || (expected == null && unread.contains(port.name()))) {
        excluded.add(port.expecting(port.best(), null));
      } else if (expected != null || port.link().state() != LinkState.MISSING) {
        resolved.add(port.expecting(port.best(), expected));
      }
    }
    return new Inventory(awaitingDriver(resolved, now.uptime()), excluded);
  }

  /** Which of the ports that a host lists it is to leave unread. */
  @Internal
  public static Set<PortName> toLeaveUnread(
      Set<String> words, List<PortStatus> listed, Inventory history) {
    return ignored(words, PortHistory.follow(listed, history.all(), Instant.EPOCH), history);
  }

  private static Set<PortName> ignored(
      Set<String> words, List<PortStatus> ports, Inventory earlier) {
    if (words.isEmpty()) {
      return Set.of();
    }
    SamePorts same = new SamePorts(earlier.all(), ports);
    Set<PortName> before = new HashSet<>();
    same.statuses(earlier.excluded()).forEach(port -> before.add(port.name()));
    return NamedPorts.excluded(words, ports, before);
  }

  /** Early in a boot, an adapter that is not listed may only be waiting for its driver. */
  private static List<PortStatus> awaitingDriver(List<PortStatus> ports, Duration uptime) {
    if (uptime.compareTo(DRIVER_LOADING) >= 0
        || (uptime.compareTo(PROBING) >= 0
            && ports.stream()
                .anyMatch(
                    port ->
                        port.servesRdma()
                            && port.link().state() != LinkState.MISSING
                            && port.link().state() != LinkState.UNKNOWN))) {
      return ports;
    }
    return ports.stream()
        .map(
            port ->
                port.link().state() == LinkState.MISSING ? port.withLink(Link.UNKNOWN, null) : port)
        .toList();
  }

  private static @Nullable Expectation expectation(
      PortStatus port, @Nullable LinkRule naming, @Nullable LinkRule forTheRest) {
    BestSeen best = port.best();
    if (naming == null && !isHeldToItsBest(port)) {
      return null;
    }
    LinkRule rule = naming == null && port.infiniband() ? forTheRest : naming;
    Integer pcieWidth = rule == null ? null : rule.pcieWidth();
    boolean onlyWarns = rule != null && rule.onlyWarns();
    if (best != null && (rule == null || (rule.rateGbps() == null && rule.width() == null))) {
      return new Expectation(
          Expectation.Source.HISTORY,
          best.rateGbps(),
          best.width(),
          pcieWidth,
          onlyWarns,
          best.fdr10());
    }
    if (rule == null) {
      return null;
    }
    // The kernel makes up an Ethernet link's lanes, and kernels differ.
    Integer width = port.infiniband() || !port.showsLinkLayer() ? rule.width() : null;
    // A rule's rate cannot tell FDR10 from QDR.
    boolean fdr10 =
        best != null
            && best.fdr10()
            && (rule.rateGbps() == null || rule.rateGbps().equals(best.rateGbps()));
    return new Expectation(
        Expectation.Source.RULE, rule.rateGbps(), width, pcieWidth, onlyWarns, fdr10);
  }

  private static boolean isHeldToItsBest(PortStatus port) {
    BestSeen best = port.best();
    if (best == null || port.traits().virtual()) {
      return false;
    }
    return port.servesRdma()
        || (port.traits().rdma() == PortTraits.Rdma.IDLE
            && port.link().state().isUp()
            && best.rateGbps() != null
            && best.rateGbps() >= FABRIC_GBPS);
  }
}
