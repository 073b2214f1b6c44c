package io.bhealth.congestion.tuning;

import io.bhealth.model.Labels;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.FatTree.Level;
import io.bhealth.sim.FatTree.Node;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The model's cabling: 16 hosts on four leaves and two spines, at 200 Gb/s. Each direction of a
 * cable has a number: from the hosts, to the hosts, up to the spines, and down from them.
 */
final class ModelLinks {
  static final int HOSTS = 16;
  static final int PER_LEAF = 4;
  static final int UP = 2 * HOSTS;
  static final int DOWN = UP + 8;
  static final int COUNT = DOWN + 8;

  static final int PACKET_BYTES = 4096;

  /** The model's unit of time, a slot, is how long a link takes to send a packet. */
  static final double SLOT_NANOS = PACKET_BYTES * 8 / 200.0;

  private static final int SPINES = 2;
  private static final FatTree TREE =
      new FatTree(HOSTS, PER_LEAF, SPINES, PER_LEAF + 1, FatTree.HDR, ModelLinks::node);
  private static final Map<FabricEnd, FabricPort> PORTS =
      TREE.ports().stream().collect(Collectors.toMap(FabricPort::end, port -> port));

  static final Forwarding ROUTES = TREE.forwarding();

  private ModelLinks() {}

  static double slots(Duration time) {
    return time.toNanos() / SLOT_NANOS;
  }

  /** The links that a flow crosses, by destination-based routing. */
  static int[] path(int from, int to) {
    int spine = to % SPINES;
    return from / PER_LEAF == to / PER_LEAF
        ? new int[] {from, HOSTS + to}
        : new int[] {
          from,
          UP + from / PER_LEAF * SPINES + spine,
          DOWN + to / PER_LEAF * SPINES + spine,
          HOSTS + to
        };
  }

  /** The port that sends on a link. */
  static FabricPort port(int link) {
    return PORTS.get(start(link));
  }

  private static Node node(Level level, int number) {
    String name = Labels.of(level) + (number - 1);
    return new Node(name, name, level == Level.HOST ? number : 0, name);
  }

  private static FabricEnd start(int link) {
    if (link < HOSTS) {
      return new FabricEnd("host" + link, 1);
    }
    if (link < UP) {
      return new FabricEnd("leaf" + (link - HOSTS) / PER_LEAF, link % PER_LEAF + 1);
    }
    return link < DOWN
        ? new FabricEnd("leaf" + (link - UP) / SPINES, PER_LEAF + 1 + link % SPINES)
        : new FabricEnd("spine" + link % SPINES, (link - DOWN) / SPINES + 1);
  }
}
