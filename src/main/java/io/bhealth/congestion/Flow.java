package io.bhealth.congestion;

import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a link in a window.
 *
 * @param load the share of its rate that it sent; null if unknown
 * @param stalled the estimated share of the window that it waited to send; null if unknown
 * @param atLeast whether the wait is only a lower bound
 */
public record Flow(
    End from, End to, @Nullable Double load, @Nullable Double stalled, boolean atLeast) {

  /** A port, and the name of its switch or adapter. */
  public record End(FabricEnd port, String name, boolean onSwitch) {
    static End of(FabricPort port) {
      return new End(port.end(), port.nodeName(), port.onSwitch());
    }

    @Override
    public String toString() {
      return onSwitch ? name + " port " + port.port() : name;
    }
  }

  public boolean isBetweenSwitches() {
    return from.onSwitch() && to.onSwitch();
  }

  @Override
  public String toString() {
    return from + " to " + to;
  }
}
