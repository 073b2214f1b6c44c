package io.bhealth.model;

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

  public boolean isUp() {
    return this == ACTIVE || this == ACTIVE_DEFER;
  }

  /** True only when the port is known to carry no traffic. */
  public boolean isDown() {
    return this != UNKNOWN && !isUp();
  }
}
