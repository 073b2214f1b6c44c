package io.bhealth.model;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/**
 * What was found at a cable in one port, from when to when by the poller's clock.
 *
 * @param finding the latest, which has a host, and a port with its cable
 */
@Internal
public record CableFault(Finding finding, Instant first, Instant last) {
  public String host() {
    return requireNonNull(finding.host());
  }

  public PortName port() {
    return requireNonNull(finding.port()).name();
  }

  /** Pulling a sound cable takes its link down too. */
  public boolean isTelling() {
    return finding.kind() != FindingKind.LINK_DOWN;
  }

  /** {@code failed on n01 mlx5_0/1, last on 2026-01-05: symbol_error ...}. */
  public String inWords() {
    return "%s on %s %s, last on %s: %s%s"
        .formatted(
            finding.isFailure() ? "failed" : "warned",
            host(),
            port(),
            LocalDate.ofInstant(last, ZoneOffset.UTC),
            finding.message(),
            isTelling() ? "" : "; it may only have been unplugged");
  }
}
