package io.bhealth.model;

import java.time.Duration;

/**
 * An agent's word that it is there, and has nothing that waits. It is not stored, so it can come
 * far more often than a heartbeat.
 */
@Internal
public record Pulse(String host, Moment at) {
  public static final Duration INTERVAL = Duration.ofMinutes(2);

  /** A record this long after a pulse, with none between, is not the agent's. */
  public static final Duration HANDED_OVER = Duration.ofSeconds(150);

  /** Two have been missed. */
  public static final Duration SILENT_AFTER = Duration.ofSeconds(250);

  /** Whether it is no copy of that one, or of an earlier one. */
  public boolean follows(Pulse last) {
    return !at.bootId().equals(last.at.bootId()) || at.uptime().compareTo(last.at.uptime()) > 0;
  }
}
