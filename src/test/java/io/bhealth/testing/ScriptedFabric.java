package io.bhealth.testing;

import io.bhealth.model.Counter;
import io.bhealth.model.Link;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Forwarding;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A two-level fat tree whose readings are made directly: spine1 and spine2, and leaves with four
 * hosts each on ports 1 to 4 and the spines on 7 and 8. Host nN has LID 100 + N.
 */
public final class ScriptedFabric {
  private final Map<String, String> guids = new HashMap<>();
  private final Map<FabricEnd, FabricPort> ports = new TreeMap<>();
  private final Map<FabricEnd, Map<String, Long>> values = new HashMap<>();
  private final int leaves;

  public ScriptedFabric(int leaves) {
    this.leaves = leaves;
    for (int leaf = 1; leaf <= leaves; leaf++) {
      for (int port = 1; port <= 4; port++) {
        cable("leaf" + leaf, port, "n" + (4 * (leaf - 1) + port), 1);
      }
      cable("leaf" + leaf, 7, "spine1", leaf);
      cable("leaf" + leaf, 8, "spine2", leaf);
    }
  }

  /** A node's GUID; a host's port has the same. */
  public String guid(String node) {
    return guids.computeIfAbsent(node, unused -> "0x%016x".formatted(guids.size() + 1));
  }

  public FabricEnd end(String node, int port) {
    return new FabricEnd(guid(node), port);
  }

  public ScriptedFabric set(String node, int port, String counter, long value) {
    values.get(end(node, port)).put(counter, value);
    return this;
  }

  /** Changes the link at both its ends. */
  public ScriptedFabric link(String node, int port, Link link) {
    for (FabricEnd end : List.of(end(node, port), ports.get(end(node, port)).peer())) {
      ports.compute(end, (unused, old) -> old.with(link, old.peer()));
    }
    return this;
  }

  /** Plugs each of two hosts into the other's switch port. */
  public ScriptedFabric swap(String host, String otherHost) {
    FabricEnd first = ports.get(end(host, 1)).peer();
    FabricEnd second = ports.get(end(otherHost, 1)).peer();
    Map.of(
            end(host, 1),
            second,
            second,
            end(host, 1),
            end(otherHost, 1),
            first,
            first,
            end(otherHost, 1))
        .forEach((near, far) -> ports.compute(near, (unused, old) -> old.with(old.link(), far)));
    return this;
  }

  public ScriptedFabric describe(String node, String description) {
    String guid = guid(node);
    ports.replaceAll(
        (end, old) ->
            !end.node().equals(guid)
                ? old
                : new FabricPort(
                    end,
                    "",
                    old.onSwitch(),
                    description,
                    old.portGuid(),
                    old.lid(),
                    old.link(),
                    old.peer()));
    return this;
  }

  /** As the tools see it: a port that is down has no peer, and an adapter behind one is absent. */
  public FabricReading read(Instant time, String... silentNodes) {
    Set<String> silent = Stream.of(silentNodes).map(this::guid).collect(Collectors.toSet());
    List<FabricPort> seen =
        ports.values().stream()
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

  /** Odd hosts are reached through spine1, and even ones through spine2. */
  public Forwarding forwarding() {
    Map<String, byte[]> tables = new HashMap<>();
    for (int host = 1; host <= 4 * leaves; host++) {
      int home = (host + 3) / 4;
      for (int leaf = 1; leaf <= leaves; leaf++) {
        table(tables, "leaf" + leaf)[100 + host] =
            (byte) (leaf == home ? (host - 1) % 4 + 1 : 8 - host % 2);
      }
      table(tables, "spine1")[100 + host] = (byte) home;
      table(tables, "spine2")[100 + host] = (byte) home;
    }
    return new Forwarding(tables);
  }

  private byte[] table(Map<String, byte[]> tables, String node) {
    return tables.computeIfAbsent(
        guid(node),
        unused -> {
          byte[] table = new byte[101 + 4 * leaves];
          Arrays.fill(table, (byte) Forwarding.NO_ROUTE);
          return table;
        });
  }

  private void cable(String node, int port, String peer, int peerPort) {
    plug(node, port, end(peer, peerPort));
    plug(peer, peerPort, end(node, port));
  }

  private void plug(String node, int port, FabricEnd peer) {
    boolean host = node.startsWith("n");
    FabricEnd end = end(node, port);
    ports.put(
        end,
        new FabricPort(
            end,
            "",
            !host,
            host ? node + " mlx5_0" : node,
            host ? guid(node) : null,
            host ? 100 + Integer.parseInt(node.substring(1)) : 1,
            ScriptedHost.FULL,
            peer));
    Map<String, Long> zeros = new HashMap<>();
    Counter.catalogue().stream()
        .filter(counter -> counter.directory() == Counter.Directory.COUNTERS)
        .forEach(counter -> zeros.put(counter.name(), 0L));
    values.put(end, zeros);
  }
}
