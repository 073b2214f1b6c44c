package io.bhealth.model.fabric;

import io.bhealth.model.Link;
import org.jspecify.annotations.Nullable;

/**
 * A port of a switch or an adapter.
 *
 * @param subnet the local port from which it was swept, or empty for the default one
 * @param nodeName its node's mapped name, or else its description, which is anyone's text
 * @param portGuid null on a switch
 * @param lid 0 if it has none
 * @param link its rate is lane speed times width, in the round figures that sysfs uses
 * @param peer null if nothing answered at the other end
 */
public record FabricPort(
    FabricEnd end,
    String subnet,
    boolean onSwitch,
    String nodeName,
    @Nullable String portGuid,
    int lid,
    Link link,
    @Nullable FabricEnd peer) {

  public FabricPort with(Link newLink, @Nullable FabricEnd newPeer) {
    return new FabricPort(end, subnet, onSwitch, nodeName, portGuid, lid, newLink, newPeer);
  }
}
