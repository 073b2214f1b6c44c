package io.bhealth.closing;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Counts the room under the caps. A closure needs room under the cluster's cap, and under that of
 * its host's group. A cap whose hosts are only observed is rehearsed, so that it shows what
 * enforcing would have done; a rehearsal never takes room from a real closure.
 */
@Internal
public final class Room {
  private static final class Cap {
    final int limit;
    final String owner;
    final boolean observing;
    int closed;
    int rehearsed;

    Cap(int limit, String owner, boolean observing) {
      this.limit = limit;
      this.owner = owner;
      this.observing = observing;
    }

    boolean isFull(boolean enforced) {
      return enforced ? closed >= limit : observing && closed + rehearsed >= limit;
    }
  }

  private final ClosingPolicy policy;
  private final Collection<String> hosts;
  private final Cap cluster;
  private final Map<String, Cap> groups = new HashMap<>();

  /**
   * Hosts go by their own names here, where they have reported.
   *
   * @param hosts all of the cluster's, of which a group's share is taken
   * @param closed those that take room now
   */
  public Room(
      ClosingPolicy policy, int clusterSize, Collection<String> hosts, Collection<String> closed) {
    this.policy = policy;
    this.hosts = hosts;
    this.cluster = new Cap(policy.cap(clusterSize), "", !policy.enforce());
    closed.forEach(host -> count(host, true));
  }

  /** For a caller that knows only how many hosts are closed. */
  Room(ClosingPolicy policy, int clusterSize, int closed) {
    this(policy, clusterSize, List.of(), List.of());
    cluster.closed = closed;
  }

  /** The cap that keeps a host open, as {@code cap of 4 hosts in group old}; empty if none does. */
  public Optional<String> lack(String host, boolean enforced) {
    return capsOver(host).stream()
        .filter(cap -> cap.isFull(enforced))
        .findFirst()
        .map(cap -> "cap of " + Words.count(cap.limit, "host") + cap.owner);
  }

  /** Counts a host that is closed, or that would be if it were enforced on. */
  void count(String host, boolean enforced) {
    for (Cap cap : capsOver(host)) {
      cap.closed += enforced ? 1 : 0;
      cap.rehearsed += enforced ? 0 : 1;
    }
  }

  private List<Cap> capsOver(String host) {
    return policy
        .groupOf(host)
        .map(
            group -> List.of(groups.computeIfAbsent(group.name(), unused -> capOf(group)), cluster))
        .orElse(List.of(cluster));
  }

  private Cap capOf(ClosingPolicy.Group group) {
    int limit =
        group.cap(
            () ->
                (int)
                    hosts.stream()
                        .filter(host -> policy.groupOf(host).equals(Optional.of(group)))
                        .count());
    return new Cap(limit, " in group " + group.name(), !group.enforce());
  }
}
