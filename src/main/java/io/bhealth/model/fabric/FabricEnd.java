package io.bhealth.model.fabric;

import org.jspecify.annotations.Nullable;

/**
 * One end of a cable.
 *
 * @param node the node GUID, as {@code 0x} and 16 lower-case hex digits
 */
public record FabricEnd(String node, int port) implements Comparable<FabricEnd> {
  // Written out: a record's own are slow to warm up, and neighbouring GUIDs' hashes would collide.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FabricEnd end && port == end.port && node.equals(end.node);
  }

  @Override
  public int hashCode() {
    return node.hashCode() * 257 + port;
  }

  @Override
  public int compareTo(FabricEnd other) {
    int byNode = node.compareTo(other.node);
    return byNode != 0 ? byNode : Integer.compare(port, other.port);
  }
}
