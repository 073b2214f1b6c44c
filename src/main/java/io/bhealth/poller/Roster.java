package io.bhealth.poller;

import io.bhealth.closing.HostCase;
import io.bhealth.closing.Room;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.LsfHost;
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
  private final Map<String, LsfHost> byHost = new TreeMap<>();
  private final Map<String, String> doubts = new HashMap<>();
  private final Set<String> rivalled = new HashSet<>();
  private final Set<String> usurpers = new HashSet<>();
  private final Map<String, HostIdentity> identities;

  /** The claimants are by LSF's names, and the identities by host. */
  Roster(
      List<LsfHost> cluster,
      Map<String, Claimants> claimants,
      Map<String, HostIdentity> identities) {
    this.cluster = cluster;
    this.identities = identities;
    for (LsfHost listed : cluster) {
      Claimants claim = claimants.get(listed.name());
      if (claim == null) {
        continue;
      }
      byHost.put(claim.holder(), listed);
      if (!claim.rivals().isEmpty()) {
        String doubt =
            (claim.rivals().size() + 1) + " machines report as LSF's host " + listed.name();
        claim.rivals().forEach(rival -> doubts.put(rival, doubt));
        rivalled.add(claim.holder());
        if (claim.title() != Claimants.Title.SURE) {
          doubts.put(claim.holder(), doubt);
        }
        if (claim.title() == Claimants.Title.USURPED) {
          usurpers.add(claim.holder());
        }
      }
    }
  }

  HostIdentity identity(String host) {
    return Objects.requireNonNull(identities.get(host));
  }

  /** Why a host's evidence may not be that of a host in LSF. Nothing is done on such evidence. */
  Optional<String> doubtAbout(String host) {
    if (doubts.containsKey(host) || !byHost.containsKey(host)) {
      return Optional.of(
          doubts.getOrDefault(host, "LSF does not list it, nor take its name as an alias"));
    }
    return switch (identity(host).presence()) {
      case HERE, OUT_OF_SCOPE -> Optional.empty();
      case RELISTED -> Optional.of("no record since it came back to LSF");
      case RETIRED, FORGOTTEN -> Optional.of("it has left");
    };
  }

  boolean wasClosedForANamesake(String host) {
    return usurpers.contains(host);
  }

  /** Whether a notice that names it would reach its gate, and no other machine's. */
  boolean isCertain(String host) {
    return !rivalled.contains(host) && doubtAbout(host).isEmpty();
  }

  /** By the names that the hosts are kept under. */
  Map<String, LsfHost> joined() {
    return byHost;
  }

  String lsfName(String joinedHost) {
    return Objects.requireNonNull(byHost.get(joinedHost)).name();
  }

  /** The room that some hosts leave under the caps. One that has left the cluster takes none. */
  Room room(
      ClosingPolicy policy, Standings standings, Predicate<String> counted, List<HostCase> cases) {
    return new Room(
        policy,
        cluster.size(),
        names(),
        byHost.keySet().stream()
            .filter(host -> standings.closureOf(host).takesRoom() && counted.test(host))
            .toList(),
        cases.stream()
            .filter(host -> host.part() != null)
            .map(HostCase::host)
            .collect(Collectors.toSet()));
  }

  /** The cluster's hosts, by their own names where they have reported. */
  List<String> names() {
    return Stream.concat(byHost.keySet().stream(), unheard().stream().map(LsfHost::name)).toList();
  }

  List<LsfHost> cluster() {
    return cluster;
  }

  /** The hosts of the cluster that no record speaks for. */
  List<LsfHost> unheard() {
    Set<LsfHost> heard = new HashSet<>(byHost.values());
    return cluster.stream().filter(host -> !heard.contains(host)).toList();
  }
}
