package io.bhealth.congestion;

import io.bhealth.model.Delta;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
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

  private static final Link HDR = new Link(LinkState.ACTIVE, 200.0, 4);
  private static final double CAPACITY = 25e9 * 300;

  private final Map<FabricEnd, PortTraffic> ports = new HashMap<>();
  private final Map<String, byte[]> tables = new HashMap<>();

  DrawnFabric() {
    for (int leaf = 1; leaf <= 3; leaf++) {
      for (int host = 1; host <= 4; host++) {
        int lid = 10 * leaf + host;
        cable("leaf" + leaf, host, "h" + lid, 1);
        route("spine1", lid, leaf);
        route("spine2", lid, leaf);
        for (int from = 1; from <= 3; from++) {
          route("leaf" + from, lid, from == leaf ? host : 6 - host % 2);
        }
      }
      cable("leaf" + leaf, 5, "spine1", leaf);
      cable("leaf" + leaf, 6, "spine2", leaf);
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

  Congestion find() {
    return find(new Forwarding(tables), false);
  }

  Congestion find(Forwarding forwarding, boolean partial) {
    return TreeFinder.find(
        new TrafficWindow(START, END, List.copyOf(ports.values()), forwarding, partial));
  }

  private void route(String node, int lid, int port) {
    tables.computeIfAbsent(node, unused -> new byte[40])[lid] = (byte) port;
  }

  private void cable(String one, int onePort, String other, int otherPort) {
    end(new FabricEnd(one, onePort), new FabricEnd(other, otherPort));
    end(new FabricEnd(other, otherPort), new FabricEnd(one, onePort));
  }

  private void end(FabricEnd end, FabricEnd peer) {
    boolean host = end.node().startsWith("h");
    int lid = host ? Integer.parseInt(end.node().substring(1)) : 0;
    FabricPort port = new FabricPort(end, "", !host, end.node(), null, lid, HDR, peer);
    ports.put(
        end, new PortTraffic(port, Delta.of((long) (0.1 * CAPACITY), false), Delta.of(0, false)));
  }
}
