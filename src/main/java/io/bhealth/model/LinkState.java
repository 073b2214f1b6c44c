package io.bhealth.model;

import java.util.List;

/** A port's logical state as sysfs names it, and the two ways of not getting one. */
public enum LinkState {
  /** The state could not be read. Never a fault. */
  UNKNOWN,
  /** The port is expected, and the host does not list it. */
  MISSING,
  NOP,
  DOWN,
  INIT,
  ARMED,
  ACTIVE,
  /** Active, and retraining after an error. */
  ACTIVE_DEFER;

  /** Each at the index that InfiniBand gives it. */
  @Internal
  public static final List<LinkState> BY_NUMBER =
      List.of(NOP, DOWN, INIT, ARMED, ACTIVE, ACTIVE_DEFER);

  public boolean isUp() {
    return this == ACTIVE || this == ACTIVE_DEFER;
  }

  /** True only when the port is known to carry no traffic. */
  public boolean isDown() {
    return this != UNKNOWN && !isUp();
  }

  /** Whether the link has trained, and only a subnet manager has yet to bring it up. */
  @Internal
  public boolean awaitsManager() {
    return this == INIT || this == ARMED;
  }
}
