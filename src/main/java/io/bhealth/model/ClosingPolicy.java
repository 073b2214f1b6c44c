package io.bhealth.model;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * When and how many hosts may be closed.
 *
 * @param enforce false in {@code observe} mode
 * @param maxShare a fraction of the cluster, from 0 to 1
 * @param groups a host goes by the first that matches it
 */
public record ClosingPolicy(
    boolean enforce,
    List<HostGlob> hosts,
    int maxHosts,
    double maxShare,
    Duration maxAge,
    boolean reopen,
    List<Group> groups) {

  /**
   * Some hosts' own mode, and a cap that holds beside the cluster's.
   *
   * @param maxShare a fraction of the group
   */
  @Internal
  public record Group(
      String name, HostGlob hosts, boolean enforce, int maxHosts, double maxShare, boolean reopen) {
    public int cap(int size) {
      return maxShare < 1 ? capOf(maxHosts, maxShare, size) : maxHosts;
    }

    public Group on(HostGlob newHosts) {
      return new Group(name, newHosts, enforce, maxHosts, maxShare, reopen);
    }
  }

  /** With no groups. */
  public ClosingPolicy(
      boolean enforce,
      List<HostGlob> hosts,
      int maxHosts,
      double maxShare,
      Duration maxAge,
      boolean reopen) {
    this(enforce, hosts, maxHosts, maxShare, maxAge, reopen, List.of());
  }

  @Internal
  public ClosingPolicy with(List<HostGlob> newHosts, List<Group> newGroups) {
    return new ClosingPolicy(
        enforce, List.copyOf(newHosts), maxHosts, maxShare, maxAge, reopen, List.copyOf(newGroups));
  }

  /** The most hosts that bhealth keeps closed at once: at least one. */
  public int cap(int clusterSize) {
    return capOf(maxHosts, maxShare, clusterSize);
  }

  /** As the configuration spells it. */
  @Internal
  public String mode() {
    return enforce ? "enforce" : "observe";
  }

  @Internal
  public Optional<Group> groupOf(String host) {
    return groups.stream().filter(group -> group.hosts().matches(host)).findFirst();
  }

  @Internal
  public boolean enforcesAnywhere() {
    return enforce || groups.stream().anyMatch(Group::enforce);
  }

  public boolean enforcesOn(String host) {
    return enforcesOn(host, host);
  }

  /** The same for a host that LSF may have another name for. */
  @Internal
  public boolean enforcesOn(String host, String lsfName) {
    return groupOf(host).map(Group::enforce).orElse(enforce)
        && hosts.stream().anyMatch(glob -> glob.matches(lsfName) || glob.matches(host));
  }

  @Internal
  public boolean reopens(String host) {
    return groupOf(host).map(Group::reopen).orElse(reopen);
  }

  private static int capOf(int maxHosts, double maxShare, int size) {
    // In binary, 0.29 * 100 is a hair under 29.
    return Math.max(1, Math.min(maxHosts, (int) Math.floor(maxShare * size + 1e-9)));
  }
}
