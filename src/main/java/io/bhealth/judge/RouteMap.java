package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One sweep's cabling and forwarding tables, which many jobs can share.
 *
 * <p>A switch forwards by destination alone, so the routes to one port form a tree, and a walk from
 * a leaf stops where it meets an earlier one. That keeps the work to leaves times ports, and ends
 * any loop.
 */
public final class RouteMap {
  /** A link between switches, and the switch that it leads to. */
  private record Hop(int number, FabricEnd exit, Cable link, Switch next) {}

  /** A wide job takes a hundred thousand steps, so switches and hops have numbers. */
  private final class Switch {
    final int number = switches.size();
    final @Nullable Hop[] hops = new Hop[Forwarding.NO_ROUTE + 1];
    final String guid;

    Switch(String guid) {
      this.guid = guid;
    }

    @Nullable Hop towards(int lid) {
      return hops[forwarding.outputPort(guid, lid).orElse(Forwarding.NO_ROUTE)];
    }
  }

  /** A switch with some of the job's hosts. A host sends nothing to itself through the fabric. */
  private record Leaf(Switch at, @Nullable String onlyHost) {}

  private final Adapters adapters;
  private final Forwarding forwarding;
  private final Map<String, Switch> switches = new HashMap<>();
  private int hopCount;

  /** A job's judging and then its report ask for the same path. */
  private volatile @Nullable Answer last;

  private record Answer(List<HostRun> runs, List<String> missingHosts, SwitchPath path) {}

  public RouteMap(Sweep sweep, Forwarding forwarding) {
    this.adapters = new Adapters(sweep);
    this.forwarding = forwarding;
    for (SweptPort swept : sweep.ports().values()) {
      FabricPort near = swept.port();
      FabricPort far = sweep.peerOf(swept).map(SweptPort::port).orElse(null);
      if (far != null && far.onSwitch()) {
        Switch next = add(far);
        if (near.onSwitch() && near.end().port() < Forwarding.NO_ROUTE) {
          add(near).hops[near.end().port()] =
              new Hop(
                  hopCount++,
                  near.end(),
                  SwitchPath.link(SwitchPort.of(near), SwitchPort.of(far)),
                  next);
        }
      }
    }
  }

  private Switch add(FabricPort port) {
    return switches.computeIfAbsent(port.end().node(), Switch::new);
  }

  /** The routes from every port of these hosts to every port of the others in the same subnet. */
  @SuppressWarnings("ReferenceEquality") // Comparing equal runs takes longer than following routes.
  public SwitchPath pathOf(List<HostRun> runs, List<String> missingHosts) {
    Answer answer = last;
    if (answer == null || answer.runs() != runs || !answer.missingHosts().equals(missingHosts)) {
      answer = new Answer(runs, missingHosts, follow(runs, missingHosts));
      last = answer;
    }
    return answer.path();
  }

  private SwitchPath follow(List<HostRun> runs, List<String> missingHosts) {
    Adapters.Found found = adapters.of(runs, missingHosts);
    Map<String, Set<SwitchPort>> plugs = new TreeMap<>(NaturalOrder::compare);
    Map<String, Map<String, Set<String>>> hostsBySubnetAndLeaf = new HashMap<>();
    for (Adapters.Plugged port : found.ports()) {
      plugs.computeIfAbsent(port.host(), unused -> new LinkedHashSet<>()).add(port.switchPort());
      hostsBySubnetAndLeaf
          .computeIfAbsent(port.adapter().subnet(), unused -> new TreeMap<>())
          .computeIfAbsent(port.switchPort().guid(), unused -> new HashSet<>())
          .add(port.host());
    }
    Map<String, List<Leaf>> leaves = new HashMap<>();
    hostsBySubnetAndLeaf.forEach(
        (subnet, hostsByLeaf) ->
            leaves.put(
                subnet,
                hostsByLeaf.entrySet().stream()
                    .map(
                        leaf ->
                            new Leaf(
                                requireNonNull(switches.get(leaf.getKey())),
                                leaf.getValue().size() == 1
                                    ? leaf.getValue().iterator().next()
                                    : null))
                    .toList()));
    Walks walks = new Walks();
    boolean whole = found.all();
    for (Adapters.Plugged target : found.ports()) {
      whole &= walks.to(target, leaves.getOrDefault(target.adapter().subnet(), List.of()));
    }
    Map<FabricEnd, Cable> links = walks.links;
    SwitchPath.Routes routes =
        whole
            ? SwitchPath.Routes.KNOWN
            : links.isEmpty() ? SwitchPath.Routes.UNKNOWN : SwitchPath.Routes.PARTIAL;
    return new SwitchPath(plugs, new LinkedHashSet<>(links.values()), links.keySet(), routes);
  }

  /** Follows routes, and gathers their links. */
  private final class Walks {
    final Map<FabricEnd, Cable> links = new LinkedHashMap<>();
    private final boolean[] taken = new boolean[hopCount];
    private final int[] lastWalkThrough = new int[switches.size()];
    private int walk;

    /** Returns false if any route breaks off or runs in a circle. */
    boolean to(Adapters.Plugged target, List<Leaf> leaves) {
      Switch goal = requireNonNull(switches.get(target.switchPort().guid()));
      int firstWalk = walk + 1;
      boolean whole = true;
      for (Leaf leaf : leaves) {
        if (!target.host().equals(leaf.onlyHost())) {
          whole &= follow(leaf.at(), goal, target.adapter().lid(), firstWalk);
        }
      }
      return whole;
    }

    private boolean follow(Switch leaf, Switch goal, int lid, int firstWalk) {
      walk++;
      Switch at = leaf;
      while (at.number != goal.number) {
        if (lastWalkThrough[at.number] >= firstWalk) {
          return lastWalkThrough[at.number] != walk;
        }
        lastWalkThrough[at.number] = walk;
        Hop hop = at.towards(lid);
        if (hop == null) {
          return false;
        }
        if (!taken[hop.number()]) {
          taken[hop.number()] = true;
          links.put(hop.exit(), hop.link());
        }
        at = hop.next();
      }
      return true;
    }
  }
}
