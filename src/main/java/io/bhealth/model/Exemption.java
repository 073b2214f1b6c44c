package io.bhealth.model;

import java.time.Instant;

/** A time during which matching hosts are neither closed nor refuse jobs. */
public record Exemption(HostGlob hosts, Instant from, Instant until, String reason, String author) {
  public boolean covers(String host, Instant time) {
    return time.isBefore(until) && hosts.matches(host);
  }
}
