package io.bhealth.model;

import java.time.Duration;
import java.time.Instant;

/** A person's wish that the poller open a host that it has closed. */
@Internal
public record OpenRequest(String host, Instant time, String author, String reason) {
  /** Whoever asked has stopped watching by then, and the host may be in another state. */
  public static final Duration LAPSES = Duration.ofMinutes(15);
}
