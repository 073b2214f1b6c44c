package io.bhealth.judge;

import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.SwitchPort;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The part of the fabric that a job can have used.
 *
 * @param plugs the switch ports that each host's cables lead to
 * @param links those between switches, each once, from the end with the lower GUID
 * @param exits the ends by which traffic enters those links
 */
public record SwitchPath(
    Map<String, Set<SwitchPort>> plugs, Set<Cable> links, Set<FabricEnd> exits, Routes routes) {
  public static final SwitchPath UNKNOWN =
      new SwitchPath(Map.of(), Set.of(), Set.of(), Routes.UNKNOWN);

  /** How many of the routes could be followed. */
  public enum Routes {
    KNOWN,
    PARTIAL,
    UNKNOWN
  }

  /** A link between switches in the form that {@link #links} holds. */
  static Cable link(SwitchPort one, SwitchPort other) {
    return one.end().compareTo(other.end()) <= 0
        ? new Cable(Cable.End.SWITCH, one, other, other.name())
        : new Cable(Cable.End.SWITCH, other, one, one.name());
  }

  /** Every switch port on the path: the hosts', and both ends of each link. */
  public Set<FabricEnd> ends() {
    return Stream.concat(
            plugs.values().stream().flatMap(Set::stream),
            links.stream()
                .flatMap(
                    link ->
                        Stream.concat(
                            Stream.of(link.switchPort()), Stream.ofNullable(link.farSwitch()))))
        .map(SwitchPort::end)
        .collect(Collectors.toSet());
  }

  /** Both paths, as when the tables changed during a job. */
  SwitchPath and(SwitchPath other) {
    Map<String, Set<SwitchPort>> allPlugs = new TreeMap<>(NaturalOrder::compare);
    Stream.of(plugs, other.plugs)
        .forEach(
            some ->
                some.forEach(
                    (host, ports) ->
                        allPlugs
                            .computeIfAbsent(host, unused -> new LinkedHashSet<>())
                            .addAll(ports)));
    Set<Cable> allLinks = new LinkedHashSet<>(links);
    allLinks.addAll(other.links);
    Set<FabricEnd> allExits = new HashSet<>(exits);
    allExits.addAll(other.exits);
    return new SwitchPath(
        allPlugs, allLinks, allExits, routes == other.routes ? routes : Routes.PARTIAL);
  }
}
