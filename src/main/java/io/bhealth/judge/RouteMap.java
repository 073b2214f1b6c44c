package io.bhealth.judge;

import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * One sweep's cabling and forwarding tables, which many jobs can share.
 *
 * <p>A switch forwards by destination alone, so the routes to one port form a tree, and a walk from
 * a leaf stops where it meets an earlier one. That keeps the work to leaves times ports, and ends
 * any loop.
 */
public final class RouteMap {
  /** A link between switches, and the switch that it leads to. */
  private record Hop(FabricEnd exit, Cable link, String next) {}

  private final Adapters adapters;
  private final Forwarding forwarding;
  private final Map<String, Map<Integer, Hop>> hops = new HashMap<>();

  public RouteMap(Sweep sweep, Forwarding forwarding) {
    this.adapters = new Adapters(sweep);
    this.forwarding = forwarding;
    for (SweptPort swept : sweep.ports().values()) {
      FabricPort near = swept.port();
      sweep
          .peerOf(swept)
          .map(SweptPort::port)
          .filter(far -> near.onSwitch() && far.onSwitch())
          .ifPresent(
              far ->
                  hops.computeIfAbsent(near.end().node(), unused -> new HashMap<>())
                      .put(
                          near.end().port(),
                          new Hop(
                              near.end(),
                              SwitchPath.link(SwitchPort.of(near), SwitchPort.of(far)),
                              far.end().node())));
    }
  }

  /** The routes from every port of these hosts to every port of the others in the same subnet. */
  public SwitchPath pathOf(List<HostRun> runs, List<String> missingHosts) {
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
    Map<FabricEnd, Cable> links = new LinkedHashMap<>();
    boolean whole = found.all();
    for (Adapters.Plugged target : found.ports()) {
      Set<String> visited = new HashSet<>();
      for (Map.Entry<String, Set<String>> leaf :
          hostsBySubnetAndLeaf.getOrDefault(target.adapter().subnet(), Map.of()).entrySet()) {
        if (leaf.getValue().size() > 1 || !leaf.getValue().contains(target.host())) {
          whole &= walk(leaf.getKey(), target, visited, links);
        }
      }
    }
    SwitchPath.Routes routes =
        whole
            ? SwitchPath.Routes.KNOWN
            : links.isEmpty() ? SwitchPath.Routes.UNKNOWN : SwitchPath.Routes.PARTIAL;
    return new SwitchPath(plugs, new LinkedHashSet<>(links.values()), links.keySet(), routes);
  }

  /** Returns false if the route breaks off or runs in a circle. */
  private boolean walk(
      String leaf, Adapters.Plugged target, Set<String> visited, Map<FabricEnd, Cable> links) {
    List<String> trail = new ArrayList<>();
    String at = leaf;
    while (!at.equals(target.switchPort().guid())) {
      if (!visited.add(at)) {
        return !trail.contains(at);
      }
      trail.add(at);
      Hop hop =
          hops.getOrDefault(at, Map.of())
              .get(forwarding.outputPort(at, target.adapter().lid()).orElse(Forwarding.NO_ROUTE));
      if (hop == null) {
        return false;
      }
      links.put(hop.exit(), hop.link());
      at = hop.next();
    }
    return true;
  }
}
