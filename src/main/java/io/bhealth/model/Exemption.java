package io.bhealth.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A time during which matching hosts are neither closed nor refuse jobs.
 *
 * @param switchName the switch, if these are the hosts that were plugged into one
 */
public record Exemption(
    HostGlob hosts,
    Instant from,
    Instant until,
    String reason,
    String author,
    @Nullable String switchName) {

  public Exemption(HostGlob hosts, Instant from, Instant until, String reason, String author) {
    this(hosts, from, until, reason, author, null);
  }

  public boolean covers(String host, Instant time) {
    return !time.isBefore(from) && time.isBefore(until) && hosts.matches(host);
  }

  @Internal
  public Exemption with(HostGlob newHosts, Instant newUntil) {
    return new Exemption(newHosts, from, newUntil, reason, author, switchName);
  }
}
