package io.bhealth.sim;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A two-level topology for {@link Ibsim}, of 4X HDR links. Hosts fill {@code leaf01}, {@code
 * leaf02} and so on from port 1, and each leaf's next ports go to {@code spine01}, {@code spine02}
 * and so on. A spine's port number is the leaf's number. Each host has one adapter, with the name
 * and port GUID of {@code mlx5_0/1} on the {@link SimCluster} host of the same name.
 */
public final class FatTree {
  private static final long FIRST_PORT_GUID = 0xa088c20300000000L;

  private final int hosts;
  private final int hostsPerLeaf;
  private final int spines;
  private final Map<String, String> links = new HashMap<>();
  private final Map<String, String> descriptions = new HashMap<>();

  public FatTree(int hosts, int hostsPerLeaf, int spines) {
    this.hosts = hosts;
    this.hostsPerLeaf = hostsPerLeaf;
    this.spines = spines;
  }

  /** Starts the link on a leaf's port as, say, {@code 1xHDR} or {@code 4xEDR}. */
  public FatTree link(String leaf, int port, String widthAndSpeed) {
    links.put(leaf + "/" + port, widthAndSpeed);
    return this;
  }

  /** Replaces a node's description, which is {@code n01 mlx5_0} or {@code leaf01}. */
  public FatTree describe(String node, String description) {
    descriptions.put(node, description);
    return this;
  }

  /** A switch's GUID, as the tools print it. */
  public String guid(String switchName) {
    long level = switchName.startsWith("leaf") ? 0x0002c90300b00000L : 0x0002c90300a00000L;
    return "0x%016x".formatted(level + 0x100L * number(switchName));
  }

  public int lid(String node) {
    int before = node.startsWith("spine") ? 0 : spines + (node.startsWith("leaf") ? 0 : leaves());
    return before + number(node);
  }

  int nodes() {
    return hosts + switches();
  }

  int switches() {
    return leaves() + spines;
  }

  int ports() {
    return hosts + leaves() * (hostsPerLeaf + spines + 1) + spines * (leaves() + 1);
  }

  /** The topology file. The tools run on its first node, {@code n01}. */
  String text() {
    Map<String, StringBuilder> nodes = new LinkedHashMap<>();
    for (int number = 1; number <= hosts; number++) {
      String host = name("n", number);
      // ibsim adds the port's number to the node's GUID.
      nodes.put(
          host,
          new StringBuilder(
              "caguid=0x%016x\nCa\t1 \"%s\"\t# \"%s\"\n"
                  .formatted(FIRST_PORT_GUID + 16L * number - 1, host, description(host))));
    }
    for (int leaf = 1; leaf <= leaves(); leaf++) {
      nodes.put(name("leaf", leaf), switchHeader(name("leaf", leaf), hostsPerLeaf + spines));
    }
    for (int spine = 1; spine <= spines; spine++) {
      nodes.put(name("spine", spine), switchHeader(name("spine", spine), leaves()));
    }
    for (int index = 0; index < hosts; index++) {
      String leaf = name("leaf", index / hostsPerLeaf + 1);
      cable(nodes, leaf, index % hostsPerLeaf + 1, name("n", index + 1), 1);
    }
    for (int leaf = 1; leaf <= leaves(); leaf++) {
      for (int spine = 1; spine <= spines; spine++) {
        cable(nodes, name("leaf", leaf), hostsPerLeaf + spine, name("spine", spine), leaf);
      }
    }
    return String.join("\n", nodes.values());
  }

  private StringBuilder switchHeader(String name, int ports) {
    return new StringBuilder(
        "switchguid=%s\nSwitch\t%d \"%s\"\t# \"%s\" base port 0 lid %d lmc 0\n"
            .formatted(guid(name), ports, name, description(name), lid(name)));
  }

  private void cable(
      Map<String, StringBuilder> nodes, String leaf, int port, String peer, int peerPort) {
    String link = links.getOrDefault(leaf + "/" + port, "4xHDR");
    String line = "[%d]\t\"%s\"[%d]\t# %s\"%s\" lid %d %s\n";
    String ownLid = isHost(peer) ? "lid " + lid(peer) + " lmc 0 " : "";
    nodes.get(leaf).append(line.formatted(port, peer, peerPort, "", peer, lid(peer), link));
    nodes.get(peer).append(line.formatted(peerPort, leaf, port, ownLid, leaf, lid(leaf), link));
  }

  private String description(String node) {
    return descriptions.getOrDefault(node, isHost(node) ? node + " mlx5_0" : node);
  }

  private int leaves() {
    return (hosts + hostsPerLeaf - 1) / hostsPerLeaf;
  }

  private static boolean isHost(String node) {
    return node.startsWith("n");
  }

  private static String name(String kind, int number) {
    return "%s%02d".formatted(kind, number);
  }

  private static int number(String node) {
    return Integer.parseInt(node.replaceAll("\\D", ""));
  }
}
