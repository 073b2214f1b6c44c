package io.bhealth.ib;

import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A subnet's nodes and cables, as one discovery found them.
 *
 * @param nodes by node GUID
 * @param cabled the ports with a peer; the state of their links is unknown
 * @param origin the port GUID that the discovery started from
 * @param unanswered how many queries about a node or a port got no answer
 */
record Topology(
    Map<String, Node> nodes,
    Map<FabricEnd, FabricPort> cabled,
    Map<String, Node> byPortGuid,
    @Nullable String origin,
    int unanswered) {

  /** A switch, adapter or router. Only a switch has a LID of its own. */
  record Node(String guid, boolean isSwitch, String description, int lid) {}

  /** The port that a tool means by a port GUID and a number. */
  @Nullable FabricEnd end(String portGuid, int port) {
    Node node = byPortGuid.get(portGuid);
    return node == null ? null : new FabricEnd(node.guid(), port);
  }
}
