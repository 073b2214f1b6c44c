package io.bhealth.testing;

import io.bhealth.config.Config;
import io.bhealth.model.Counter;
import io.bhealth.model.Labels;
import io.bhealth.model.Link;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.poller.SweepExaminer;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.FatTree.Level;
import io.bhealth.sim.FatTree.Node;
import io.bhealth.store.Store;
import io.bhealth.window.FabricOdometer;
import io.bhealth.window.LostSwitches;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the readings of a {@link FatTree} directly, for tests of the management side. */
public final class ScriptedFabric {
  private final FatTree tree;
  private final Map<FabricEnd, Map<String, Long>> values = new HashMap<>();

  /**
   * Leaves with four hosts each on ports 1 to 4, and spine1 and spine2 on 7 and 8. Host nN has LID
   * 100 + N.
   */
  public ScriptedFabric(int leaves) {
    this(new FatTree(4 * leaves, 4, 2, 7, ScriptedHost.FULL, ScriptedFabric::node));
  }

  public ScriptedFabric(FatTree tree) {
    this.tree = tree;
    Map<String, Long> zeros =
        Counter.catalogue().stream()
            .filter(counter -> counter.directory() == Counter.Directory.COUNTERS)
            .collect(Collectors.toMap(Counter::name, counter -> 0L));
    tree.ports().forEach(port -> values.put(port.end(), new HashMap<>(zeros)));
  }

  public String guid(String node) {
    return tree.guid(node);
  }

  public FabricEnd end(String node, int port) {
    return new FabricEnd(guid(node), port);
  }

  public ScriptedFabric set(String node, int port, String counter, long value) {
    values.get(end(node, port)).put(counter, value);
    return this;
  }

  /** Sets a counter on every port. */
  public void setAll(String counter, long value) {
    values.values().forEach(port -> port.put(counter, value));
  }

  public ScriptedFabric link(String node, int port, Link link) {
    tree.link(node, port, link);
    return this;
  }

  public ScriptedFabric swap(String host, String otherHost) {
    tree.swap(host, otherHost);
    return this;
  }

  public ScriptedFabric describe(String node, String description) {
    tree.describe(node, description);
    return this;
  }

  public Forwarding forwarding() {
    return tree.forwarding();
  }

  /** As the tools see it: a port that is down has no peer, and an adapter behind one is absent. */
  public FabricReading read(Instant time, String... silentNodes) {
    Set<String> silent = Stream.of(silentNodes).map(this::guid).collect(Collectors.toSet());
    List<FabricPort> seen =
        tree.ports().stream()
            .filter(
                port ->
                    !silent.contains(port.end().node())
                        && (port.onSwitch() || port.link().state().isUp()))
            .map(
                port ->
                    port.link().state().isUp() && !silent.contains(port.peer().node())
                        ? port
                        : port.with(port.link(), null))
            .toList();
    Map<FabricEnd, Map<String, Long>> read =
        seen.stream()
            .collect(Collectors.toMap(FabricPort::end, port -> Map.copyOf(values.get(port.end()))));
    return new FabricReading(
        time, seen, read, Stream.of(silentNodes).map(node -> node + " did not answer").toList());
  }

  /** Stores a reading as the next sweep, as the {@code sweep} command does. */
  public static void store(
      Store store, FabricReading reading, Forwarding routes, String name, String load) {
    store.update(
        tables -> {
          Sweep previous =
              tables.sweeps().latest(1).stream()
                  .map(tables.sweeps()::load)
                  .findFirst()
                  .orElse(null);
          tables
              .sweeps()
              .add(
                  LostSwitches.noted(FabricOdometer.advance(previous, reading, false)),
                  routes,
                  name,
                  load);
        });
  }

  /** Stores a sweep, and examines it as the poller does. */
  public void sweep(Config config, Store store, Instant time) {
    store(store, read(time), forwarding(), null, null);
    new SweepExaminer(config, store).examineNew();
  }

  /** GUIDs count up: n1, leaf1, n2 to n4, the spines, n5, leaf2, n6 and so on. */
  private static Node node(Level level, int n) {
    int guid =
        switch (level) {
          case HOST -> n + (n + 2) / 4 + (n > 4 ? 2 : 0);
          case LEAF -> n == 1 ? 2 : 5 * n - 1;
          case SPINE -> 5 + n;
        };
    return level == Level.HOST
        ? new Node("n" + n, FatTree.hex(guid), 100 + n, "n" + n + " mlx5_0")
        : new Node(Labels.of(level) + n, FatTree.hex(guid), 1, Labels.of(level) + n);
  }
}
