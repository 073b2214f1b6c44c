package io.bhealth.closing;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Counts the room under the caps. A closure needs room under the cluster's cap, and under that of
 * its host's group. A cap whose hosts are only observed is rehearsed, so that it shows what
 * enforcing would have done; a rehearsal never takes room from a real closure. Incidents together
 * get half of each cap, so that an unrelated fault still finds room.
 */
@Internal
public final class Room {
  private static final class Cap {
    final int limit;
    final String words;
    final boolean observing;
    int closed;
    int rehearsed;

    Cap(int limit, String words, boolean observing) {
      this.limit = limit;
      this.words = words;
      this.observing = observing;
    }

    boolean isFull(boolean enforced) {
      return enforced ? closed >= limit : observing && closed + rehearsed >= limit;
    }
  }

  private record Caps(Cap whole, Cap incidents) {
    /** A cap that covers every host cannot run out, and needs no reserve. */
    static Caps of(int limit, int size, String owner, boolean observing) {
      String words = "cap of " + Words.count(limit, "host") + owner;
      return new Caps(
          new Cap(limit, words, observing),
          new Cap(limit >= size ? limit : limit / 2, "incidents' half of the " + words, observing));
    }
  }

  private final ClosingPolicy policy;
  private final Collection<String> hosts;
  private final Set<String> inIncidents;
  private final Caps cluster;
  private final Map<String, Caps> groups = new HashMap<>();

  /**
   * Hosts go by their own names here, where they have reported.
   *
   * @param hosts all of the cluster's, of which a group's share is taken
   * @param closed those that take room now
   */
  public Room(
      ClosingPolicy policy,
      int clusterSize,
      Collection<String> hosts,
      Collection<String> closed,
      Set<String> inIncidents) {
    this.policy = policy;
    this.hosts = hosts;
    this.inIncidents = inIncidents;
    this.cluster = Caps.of(policy.cap(clusterSize), clusterSize, "", !policy.enforce());
    closed.forEach(host -> count(host, true));
  }

  /** For a caller that knows only how many hosts are closed. */
  Room(ClosingPolicy policy, int clusterSize, int closed) {
    this(policy, clusterSize, List.of(), List.of(), Set.of());
    cluster.whole.closed = closed;
  }

  /** The cap that keeps a host open, as {@code cap of 4 hosts in group old}; empty if none does. */
  public Optional<String> lack(String host, boolean enforced) {
    return capsOver(host).stream()
        .filter(cap -> cap.isFull(enforced))
        .findFirst()
        .map(cap -> cap.words);
  }

  /** Counts a host that is closed, or that would be if it were enforced on. */
  void count(String host, boolean enforced) {
    for (Cap cap : capsOver(host)) {
      cap.closed += enforced ? 1 : 0;
      cap.rehearsed += enforced ? 0 : 1;
    }
  }

  /** Gives up a closed host's room, if incidents have more than their half. */
  boolean releaseIfOverShare(String host) {
    boolean over =
        inIncidents.contains(host)
            && capsOf(host).anyMatch(caps -> caps.incidents.closed > caps.incidents.limit);
    if (over) {
      capsOf(host).forEach(caps -> caps.incidents.closed--);
    }
    return over;
  }

  private List<Cap> capsOver(String host) {
    return capsOf(host)
        .flatMap(
            caps ->
                inIncidents.contains(host)
                    ? Stream.of(caps.whole, caps.incidents)
                    : Stream.of(caps.whole))
        .toList();
  }

  private Stream<Caps> capsOf(String host) {
    return Stream.concat(
        policy
            .groupOf(host)
            .map(group -> groups.computeIfAbsent(group.name(), unused -> capOf(group)))
            .stream(),
        Stream.of(cluster));
  }

  private Caps capOf(ClosingPolicy.Group group) {
    int size =
        (int)
            hosts.stream().filter(host -> policy.groupOf(host).equals(Optional.of(group))).count();
    return Caps.of(group.cap(size), size, " in group " + group.name(), !group.enforce());
  }
}
