package io.bhealth.sim;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Labels;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The one model of a fabric. Hosts fill the leaves from port 1, each with one adapter. Each leaf
 * has a cable to each spine, whose port number is the leaf's number, and hosts take turns at the
 * spine through which they are reached. {@link Ibsim} shows it to the real tools, and {@code
 * ScriptedFabric} makes readings of it.
 */
public final class FatTree {
  public static final Link HDR = up(200, 4);

  /** Where a node sits. */
  public enum Level {
    HOST,
    LEAF,
    SPINE
  }

  /** A host's port has its node's GUID. */
  public record Node(String name, String guid, int lid, String description) {}

  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<FabricEnd, FabricPort> ports = new TreeMap<>();
  private final Map<String, byte[]> tables = new HashMap<>();

  /**
   * HDR links between {@code spine01}, {@code leaf01}, {@code n01} and so on, whose LIDs count up
   * in that order. An adapter has the name and GUID of {@code mlx5_0/1} on a {@link SimCluster}'s
   * host.
   */
  public FatTree(int hosts, int perLeaf, int spines) {
    this(
        hosts,
        perLeaf,
        spines,
        perLeaf + 1,
        HDR,
        (level, number) -> named(level, number, spines, (hosts - 1) / perLeaf + 1));
  }

  /**
   * Cables a tree whose leaves reach the spines from their port {@code firstUplink} on.
   *
   * @param naming gives each level's nodes by their numbers, from 1
   */
  public FatTree(
      int hosts,
      int perLeaf,
      int spines,
      int firstUplink,
      Link link,
      BiFunction<Level, Integer, Node> naming) {
    List<Node> adapters = add(Level.HOST, hosts, naming);
    List<Node> leaves = add(Level.LEAF, (hosts - 1) / perLeaf + 1, naming);
    List<Node> tops = add(Level.SPINE, spines, naming);
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      Node node = leaves.get(leaf);
      for (int spine = 0; spine < spines; spine++) {
        plug(port(node, firstUplink + spine, true), port(tops.get(spine), leaf + 1, true), link);
      }
      for (int host = 0; host < hosts; host++) {
        Node adapter = adapters.get(host);
        if (host / perLeaf == leaf) {
          plug(port(node, host % perLeaf + 1, true), port(adapter, 1, false), link);
          route(node, adapter, host % perLeaf + 1);
          for (Node top : tops) {
            route(top, adapter, leaf + 1);
          }
        } else {
          route(node, adapter, firstUplink + host % spines);
        }
      }
    }
  }

  /** A link that is up at a rate in Gb/s over so many lanes. */
  public static Link up(int gbps, int lanes) {
    return new Link(LinkState.ACTIVE, (double) gbps, lanes);
  }

  public static String hex(long guid) {
    return "0x%016x".formatted(guid);
  }

  public String guid(String node) {
    return requireNonNull(nodes.get(node), node).guid();
  }

  public int lid(String node) {
    return requireNonNull(nodes.get(node), node).lid();
  }

  /** Both ends of every cable, in order of GUID and number. */
  public List<FabricPort> ports() {
    return List.copyOf(ports.values());
  }

  /** The routes as first cabled. */
  public Forwarding forwarding() {
    return new Forwarding(tables);
  }

  /** Changes the link at both its ends. */
  public FatTree link(String node, int port, Link link) {
    FabricPort near = ports.get(new FabricEnd(guid(node), port));
    plug(near, ports.get(near.peer()), link);
    return this;
  }

  /** Plugs each of two hosts into the other's switch port. */
  public void swap(String host, String otherHost) {
    FabricPort one = ports.get(new FabricEnd(guid(host), 1));
    FabricPort other = ports.get(new FabricEnd(guid(otherHost), 1));
    plug(one, ports.get(other.peer()), one.link());
    plug(other, ports.get(one.peer()), other.link());
  }

  public void describe(String name, String description) {
    Node node = new Node(name, guid(name), lid(name), description);
    nodes.put(name, node);
    ports.replaceAll(
        (end, old) ->
            end.node().equals(node.guid())
                ? port(node, end.port(), old.onSwitch()).with(old.link(), old.peer())
                : old);
  }

  /** The hosts, then the leaves, then the spines. */
  Collection<Node> nodes() {
    return nodes.values();
  }

  private List<Node> add(Level level, int count, BiFunction<Level, Integer, Node> naming) {
    List<Node> added =
        IntStream.rangeClosed(1, count).mapToObj(n -> naming.apply(level, n)).toList();
    added.forEach(node -> nodes.put(node.name(), node));
    return added;
  }

  private void plug(FabricPort one, FabricPort other, Link link) {
    ports.put(one.end(), one.with(link, other.end()));
    ports.put(other.end(), other.with(link, one.end()));
  }

  private void route(Node from, Node to, int port) {
    byte[] old = tables.getOrDefault(from.guid(), new byte[0]);
    byte[] table = Arrays.copyOf(old, Math.max(old.length, to.lid() + 1));
    Arrays.fill(table, old.length, table.length, (byte) Forwarding.NO_ROUTE);
    table[to.lid()] = (byte) port;
    tables.put(from.guid(), table);
  }

  private static FabricPort port(Node node, int number, boolean onSwitch) {
    FabricEnd end = new FabricEnd(node.guid(), number);
    String guid = onSwitch ? null : node.guid();
    return new FabricPort(end, "", onSwitch, node.description(), guid, node.lid(), HDR, null);
  }

  private static Node named(Level level, int n, int spines, int leaves) {
    String name = "%s%02d".formatted(level == Level.HOST ? "n" : Labels.of(level), n);
    return switch (level) {
      case SPINE -> new Node(name, hex(0x0002c90300a00000L + 0x100L * n), n, name);
      case LEAF -> new Node(name, hex(0x0002c90300b00000L + 0x100L * n), spines + n, name);
      case HOST ->
          new Node(name, hex(0xa088c20300000000L + 16L * n), spines + leaves + n, name + " mlx5_0");
    };
  }
}
