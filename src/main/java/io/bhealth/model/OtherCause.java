package io.bhealth.model;

import java.time.Instant;

/**
 * Something other than the network that befell one of a job's hosts. The time is by that host's
 * clock.
 *
 * @param what as it follows the host's name: {@code logged Xid 79 (GPU off the bus)}
 * @param shared whether other jobs were on the host, any of which it may belong to
 */
@Internal
public record OtherCause(
    Kind kind, String host, Instant time, String what, Effect effect, boolean shared) {
  public boolean endsProcesses() {
    return effect != Effect.NONE;
  }

  /** Whether a job may die of it, and then where to look first. */
  public enum Effect {
    HARDWARE_KILLS,
    PROGRAM_DIES,
    NONE
  }

  public String message() {
    return host + " " + what + (shared ? "; the host was shared with other jobs" : "");
  }

  /** What it was. */
  public enum Kind {
    GPU,
    OUT_OF_MEMORY,
    MACHINE_CHECK,
    REBOOT
  }
}
