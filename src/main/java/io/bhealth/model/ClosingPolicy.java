package io.bhealth.model;

import java.time.Duration;
import java.util.List;

/**
 * When and how many hosts may be closed.
 *
 * @param enforce false in {@code observe} mode
 * @param maxShare a fraction of the cluster, from 0 to 1
 */
public record ClosingPolicy(
    boolean enforce,
    List<HostGlob> hosts,
    int maxHosts,
    double maxShare,
    Duration maxAge,
    boolean reopen) {

  /** The most hosts that bhealth keeps closed at once: at least one. */
  public int cap(int clusterSize) {
    // In binary, 0.29 * 100 is a hair under 29.
    int byShare = (int) Math.floor(maxShare * clusterSize + 1e-9);
    return Math.max(1, Math.min(maxHosts, byShare));
  }

  /** As the configuration spells it. */
  @Internal
  public String mode() {
    return enforce ? "enforce" : "observe";
  }

  public boolean enforcesOn(String host) {
    return enforce && hosts.stream().anyMatch(glob -> glob.matches(host));
  }
}
