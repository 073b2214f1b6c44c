package io.bhealth.campaign;

import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.sim.Counters;
import io.bhealth.sim.FatTree;
import io.bhealth.store.Store;
import io.bhealth.window.FabricOdometer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Shows a cell's cables as a sweep's tools would, and stores the sweep. */
final class SweptFabric {
  private static final int INTERVAL = 5;
  private static final int FIRST_UPLINK = 63;
  private static final Link DOWN = new Link(LinkState.DOWN, null, null);
  private static final Link UPLINK = FatTree.up(400, 4);

  private final Cell cell;
  private final List<FabricPort> ports = new ArrayList<>();
  private final Map<FabricEnd, Map<String, Long>> values = new HashMap<>();
  private long links;
  private Sweep previous;
  private boolean lastHadNews;

  SweptFabric(Cell cell) {
    this.cell = cell;
  }

  /** A sweep is taken if it has news, or is the one before an episode or after news. */
  boolean isDue() {
    return cell.minute % INTERVAL == 0
        && (lastHadNews || cell.expectsEpisodeWithin(INTERVAL) || hasNews());
  }

  void sweep(Store store, Instant time) {
    lastHadNews = hasNews();
    links = links();
    cell.fabricChanged = false;
    cell.nodes.forEach(node -> node.switchChanged = false);
    ports.clear();
    values.clear();
    List<String> problems = new ArrayList<>();
    for (Leaf leaf : cell.leaves) {
      showUplinks(leaf);
      if (leaf.isDown()) {
        problems.add("leaf" + leaf.number + " did not answer");
      } else {
        leaf.ports.forEach(this::showCable);
      }
    }
    ports.sort(Comparator.comparing(FabricPort::end));
    FabricReading reading =
        new FabricReading(time, List.copyOf(ports), Map.copyOf(values), problems);
    previous = FabricOdometer.advance(previous, reading, false);
    store.update(tables -> tables.sweeps().add(previous, routes(), null, null));
  }

  /** A closed host's further errors wait for the next sweep that is taken anyway. */
  private boolean hasNews() {
    return cell.fabricChanged
        || links != links()
        || cell.nodes.stream()
            .anyMatch(node -> node.switchChanged && (node.closure == null || node.fault == null));
  }

  private long links() {
    long hash = 0;
    for (Node node : cell.nodes) {
      hash = hash * 1_000_003 + node.links();
    }
    return hash;
  }

  private void showUplinks(Leaf leaf) {
    for (int spine = 0; spine < leaf.uplinks.size(); spine++) {
      Leaf.Uplink uplink = leaf.uplinks.get(spine);
      FabricEnd top = new FabricEnd(spineGuid(spine), leaf.number);
      FabricEnd bottom = new FabricEnd(guidOf(leaf), FIRST_UPLINK + spine);
      boolean up = !leaf.isDown();
      show(
          new FabricPort(
              top,
              "",
              true,
              "spine" + (spine + 1),
              null,
              1001 + spine,
              up ? UPLINK : DOWN,
              up ? bottom : null),
          uplink.atSpine,
          0);
      if (up) {
        show(onLeaf(leaf, bottom, UPLINK, top), uplink.atLeaf, 0);
      }
    }
  }

  /** An adapter is seen once its link has trained, and its counters once it is active. */
  private void showCable(Port port) {
    port.countNoise();
    FabricEnd near = new FabricEnd(guidOf(port.leaf), port.leafPort);
    FabricEnd far = port.isTrained() ? new FabricEnd(port.guid, 1) : null;
    boolean active = port.state() == Port.State.ACTIVE;
    Link link =
        far == null
            ? DOWN
            : new Link(
                active ? LinkState.ACTIVE : LinkState.INIT, (double) port.gbps(), port.lanes);
    show(onLeaf(port.leaf, near, link, far), port.atSwitch, port.switchWords);
    if (far != null) {
      String description = port.node.name + " " + port.name;
      show(
          new FabricPort(far, "", false, description, port.guid, active ? port.lid : 0, link, near),
          active ? port.host : null,
          port.words);
    }
  }

  private void show(FabricPort port, Counters counters, long words) {
    ports.add(port);
    if (counters != null) {
      Map<String, Long> read = new HashMap<>();
      HostFiles.COUNTERS.forEach(counter -> read.put(counter, counters.get(counter)));
      read.put("port_xmit_data", words);
      read.put("port_rcv_data", words);
      values.put(port.end(), read);
    }
  }

  /** Adapters take turns at the spine through which they are reached. */
  private Forwarding routes() {
    List<Port> cables = cell.leaves.stream().flatMap(leaf -> leaf.ports.stream()).toList();
    int lids = cables.stream().mapToInt(port -> port.lid).max().orElseThrow() + 1;
    Function<ToIntFunction<Port>, byte[]> table =
        output -> {
          byte[] bytes = new byte[lids];
          Arrays.fill(bytes, (byte) Forwarding.NO_ROUTE);
          cables.forEach(port -> bytes[port.lid] = (byte) output.applyAsInt(port));
          return bytes;
        };
    Map<String, byte[]> tables = new TreeMap<>();
    for (Leaf leaf : cell.leaves) {
      tables.put(
          guidOf(leaf),
          table.apply(port -> port.leaf == leaf ? port.leafPort : FIRST_UPLINK + port.lid / 2 % 2));
    }
    IntStream.range(0, 2)
        .forEach(spine -> tables.put(spineGuid(spine), table.apply(port -> port.leaf.number)));
    return new Forwarding(tables);
  }

  private static FabricPort onLeaf(Leaf leaf, FabricEnd end, Link link, FabricEnd peer) {
    return new FabricPort(
        end, "", true, "leaf" + leaf.number, null, 1010 + leaf.number, link, peer);
  }

  private static String guidOf(Leaf leaf) {
    return "0x0002c90300b000" + (10 + leaf.number);
  }

  private static String spineGuid(int spine) {
    return "0x0002c90300a0000" + (1 + spine);
  }
}
