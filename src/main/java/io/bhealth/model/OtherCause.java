package io.bhealth.model;

import java.time.Instant;

/**
 * Something other than the network that befell one of a job's hosts. The time is by that host's
 * clock.
 */
@Internal
public record OtherCause(Kind kind, String host, Instant time, String message) {
  /** What it was. */
  public enum Kind {
    REBOOT
  }
}
