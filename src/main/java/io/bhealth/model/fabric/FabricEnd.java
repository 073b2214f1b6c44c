package io.bhealth.model.fabric;

/**
 * One end of a cable.
 *
 * @param node the node GUID, as {@code 0x} and 16 lower-case hex digits
 */
public record FabricEnd(String node, int port) implements Comparable<FabricEnd> {
  @Override
  public int compareTo(FabricEnd other) {
    int byNode = node.compareTo(other.node);
    return byNode != 0 ? byNode : Integer.compare(port, other.port);
  }
}
