package io.bhealth.model.dump;

import io.bhealth.model.fabric.FabricEnd;
import java.util.Map;

/**
 * The settings in a dump's {@code CC_*} sections. Values are by column; one with none is absent.
 *
 * @param switches each switch's own, under port 0
 * @param adapters each adapter port's, from all three of its sections
 * @param switchPorts only tallies, since a large fabric has millions of such rows
 */
public record CongestionSettings(
    Map<FabricEnd, Map<String, Long>> switches,
    Map<FabricEnd, Map<String, Long>> adapters,
    Map<String, Tally> switchPorts) {
  public static final String MARKS = "en";
  public static final String REACTS = "en_react";
  public static final String NOTIFIES = "en_notify";

  public boolean isEmpty() {
    return switches.isEmpty() && adapters.isEmpty() && switchPorts.isEmpty();
  }
}
