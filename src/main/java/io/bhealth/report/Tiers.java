package io.bhealth.report;

import io.bhealth.model.Internal;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.SwitchPort;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The switches by their distance from the hosts. Nothing on a fabric says which is a spine, so the
 * cabling has to: tier 1 is the leaves, and each other switch is one above its lowest neighbour.
 */
@Internal
public final class Tiers {
  private final Map<String, FabricState.Switch> switches = new LinkedHashMap<>();
  private final Map<String, Set<String>> neighbours = new HashMap<>();
  private final Map<String, Long> adapters = new HashMap<>();
  private final Map<String, Integer> tiers = new HashMap<>();

  public Tiers(List<FabricState.Switch> all) {
    all.forEach(node -> switches.put(node.guid(), node));
    for (FabricState.Switch node : all) {
      neighbours.put(
          node.guid(),
          node.ports().stream()
              .flatMap(port -> Stream.ofNullable(port.peerSwitch()))
              .filter(switches::containsKey)
              .collect(Collectors.toSet()));
      adapters.put(node.guid(), node.ports().stream().filter(Tiers::leadsToAnAdapter).count());
    }
    List<String> leaves = switches.keySet().stream().filter(this::isLeaf).toList();
    Collection<String> tier = leaves;
    for (int number = 1; !tier.isEmpty(); number++) {
      for (String guid : tier) {
        tiers.put(guid, number);
      }
      tier =
          tier.stream()
              .flatMap(guid -> neighboursOf(guid).stream())
              .filter(guid -> !tiers.containsKey(guid))
              .collect(Collectors.toSet());
    }
    // A leaf that has no hosts yet is cabled as another leaf is.
    tiers.replaceAll(
        (guid, number) ->
            number == 3
                    && leaves.stream()
                        .anyMatch(leaf -> neighboursOf(leaf).containsAll(neighboursOf(guid)))
                ? 1
                : number);
  }

  /** From 1. A switch from which no adapter can be reached counts as a leaf. */
  public int of(String guid) {
    return tiers.getOrDefault(guid, 1);
  }

  public Set<String> neighboursOf(String guid) {
    return neighbours.getOrDefault(guid, Set.of());
  }

  /** The hosts below the lower end of a link between switches, or below both if they are level. */
  public List<String> hostsBehind(SwitchPort one, SwitchPort other) {
    int lower = Math.min(of(one.guid()), of(other.guid()));
    Deque<String> left = new ArrayDeque<>();
    Stream.of(one.guid(), other.guid()).filter(guid -> of(guid) == lower).forEach(left::add);
    Set<String> below = new HashSet<>(left);
    while (!left.isEmpty()) {
      String guid = left.remove();
      for (String next : neighboursOf(guid)) {
        if (of(next) < of(guid) && below.add(next)) {
          left.add(next);
        }
      }
    }
    return below.stream()
        .flatMap(guid -> Stream.ofNullable(switches.get(guid)))
        .flatMap(node -> node.ports().stream())
        .flatMap(port -> Stream.ofNullable(port.host()))
        .distinct()
        .sorted(NaturalOrder::compare)
        .toList();
  }

  /** A spine may have a few adapters too, such as a subnet manager's. Its neighbours have many. */
  private boolean isLeaf(String guid) {
    long own = adapters.getOrDefault(guid, 0L);
    long fuller =
        neighboursOf(guid).stream()
            .filter(next -> adapters.getOrDefault(next, 0L) > 2 * own)
            .count();
    return own > 0 && fuller < 2;
  }

  /** An aggregation node is part of its switch. */
  private static boolean leadsToAnAdapter(FabricState.Port port) {
    return port.peerSwitch() == null
        && port.peer() != null
        && !port.peer().contains("Aggregation Node");
  }
}
