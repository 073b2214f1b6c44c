package io.bhealth.model;

import java.time.Instant;

/**
 * Something other than the network that befell one of a job's hosts. The time is by that host's
 * clock.
 *
 * @param what as it follows the host's name: {@code logged Xid 79 (GPU off the bus)}
 * @param endsProcesses whether a job may die of it
 * @param shared whether other jobs were on the host, any of which it may belong to
 */
@Internal
public record OtherCause(
    Kind kind, String host, Instant time, String what, boolean endsProcesses, boolean shared) {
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
