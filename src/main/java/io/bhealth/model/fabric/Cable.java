package io.bhealth.model.fabric;

import io.bhealth.model.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A cable, seen from one end.
 *
 * @param switchPort its switch end; between switches, the end that this is about
 * @param farSwitch null unless it runs between switches
 * @param farName the name of the node across from {@code switchPort}
 */
public record Cable(
    End end, SwitchPort switchPort, @Nullable SwitchPort farSwitch, String farName) {
  /** Which end's counters these are. */
  public enum End {
    HOST,
    SWITCH
  }

  public boolean isBetweenSwitches() {
    return farSwitch != null;
  }

  /** The same from either end. */
  @Internal
  public FabricEnd identity() {
    FabricEnd near = switchPort.end();
    return farSwitch == null || near.compareTo(farSwitch.end()) < 0 ? near : farSwitch.end();
  }

  /** {@code leaf01 port 7 to spine01 port 1}, or just the switch end of a host's cable. */
  @Override
  public String toString() {
    return switchPort + (farSwitch == null ? "" : " to " + farSwitch);
  }
}
