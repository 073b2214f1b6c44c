package io.bhealth.congestion;

import io.bhealth.model.Delta;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.FatTree.Level;
import io.bhealth.sim.FatTree.Node;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Three leaves of four hosts under two spines, with loads and waits written in. Host {@code h21} is
 * on port 1 of {@code leaf2}; ports 5 and 6 lead to the spines, and odd hosts are reached by {@code
 * spine1}.
 */
final class DrawnFabric {
  static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  static final Instant END = START.plusSeconds(300);

  private static final double CAPACITY = 25e9 * 300;

  private final Map<FabricEnd, PortTraffic> ports = new HashMap<>();
  private final FatTree tree = new FatTree(12, 4, 2, 5, FatTree.HDR, DrawnFabric::node);

  DrawnFabric() {
    for (FabricPort port : tree.ports()) {
      ports.put(
          port.end(),
          new PortTraffic(port, Delta.of((long) (0.1 * CAPACITY), false), Delta.of(0, false)));
    }
  }

  DrawnFabric set(String node, int port, double load, double stalled) {
    return set(node, port, load, Delta.of((long) (stalled * CAPACITY / 8), false));
  }

  DrawnFabric set(String node, int port, double load, Delta ticks) {
    ports.compute(
        new FabricEnd(node, port),
        (end, old) ->
            new PortTraffic(old.port(), Delta.of((long) (load * CAPACITY), false), ticks));
    return this;
  }

  void sent(String node, int port, Delta bytes) {
    ports.compute(
        new FabricEnd(node, port),
        (end, old) -> new PortTraffic(old.port(), bytes, old.waitTicks()));
  }

  Congestion find() {
    return find(false);
  }

  Congestion find(boolean partial) {
    return find(tree.forwarding(), partial);
  }

  Congestion find(Forwarding forwarding, boolean partial) {
    return TreeFinder.find(
        new TrafficWindow(START, END, List.copyOf(ports.values()), forwarding, partial));
  }

  private static Node node(Level level, int number) {
    int lid = level == Level.HOST ? 10 * ((number + 3) / 4) + (number - 1) % 4 + 1 : 0;
    String name = level == Level.HOST ? "h" + lid : Labels.of(level) + number;
    return new Node(name, name, lid, name);
  }
}
