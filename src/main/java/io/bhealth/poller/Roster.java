package io.bhealth.poller;

import io.bhealth.closing.HostCase;
import io.bhealth.closing.Room;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostNames;
import io.bhealth.model.LsfHost;
import io.bhealth.store.HostRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The hosts that have sent records, joined to those that LSF lists. Only a host that is joined can
 * be closed, and under LSF's name for it.
 */
final class Roster {
  private final List<LsfHost> cluster;
  private final Map<String, LsfHost> byOwnName = new TreeMap<>();

  Roster(List<HostRow> known, List<LsfHost> cluster) {
    this.cluster = cluster;
    Map<String, LsfHost> byLsfName = new HashMap<>();
    cluster.forEach(host -> byLsfName.put(host.name(), host));
    HostNames names = new HostNames(byLsfName.keySet());
    Map<String, List<HostRow>> claims = new HashMap<>();
    for (HostRow host : known) {
      names
          .find(host.name())
          .ifPresent(name -> claims.computeIfAbsent(name, unused -> new ArrayList<>()).add(host));
    }
    claims.forEach(
        (name, hosts) ->
            soleClaimant(name, hosts)
                .ifPresent(host -> byOwnName.put(host.name(), byLsfName.get(name))));
  }

  /** By the names that the hosts give themselves. */
  Map<String, LsfHost> joined() {
    return byOwnName;
  }

  String lsfName(String joinedHost) {
    return Objects.requireNonNull(byOwnName.get(joinedHost)).name();
  }

  /** The room that some hosts leave under the caps. One that has left the cluster takes none. */
  Room room(
      ClosingPolicy policy, Standings standings, Predicate<String> counted, List<HostCase> cases) {
    return new Room(
        policy,
        cluster.size(),
        names(),
        byOwnName.keySet().stream()
            .filter(host -> standings.closureOf(host).takesRoom() && counted.test(host))
            .toList(),
        cases.stream()
            .filter(host -> host.part() != null)
            .map(HostCase::host)
            .collect(Collectors.toSet()));
  }

  /** The cluster's hosts, by their own names where they have reported. */
  List<String> names() {
    return Stream.concat(byOwnName.keySet().stream(), unheard().stream().map(LsfHost::name))
        .toList();
  }

  List<LsfHost> cluster() {
    return cluster;
  }

  /** The hosts of the cluster that no record speaks for. */
  List<LsfHost> unheard() {
    Set<LsfHost> heard = new HashSet<>(byOwnName.values());
    return cluster.stream().filter(host -> !heard.contains(host)).toList();
  }

  /** A host that was renamed leaves its old name silent. Two live ones cannot be told apart. */
  private static Optional<HostRow> soleClaimant(String lsfName, List<HostRow> hosts) {
    Instant latest =
        hosts.stream().map(HostRow::received).max(Comparator.naturalOrder()).orElseThrow();
    List<HostRow> live =
        hosts.stream()
            .filter(host -> host.received().isAfter(latest.minus(Duration.ofHours(1))))
            .toList();
    return live.size() == 1
        ? Optional.of(live.get(0))
        : live.stream().filter(host -> host.name().equals(lsfName)).findFirst();
  }
}
