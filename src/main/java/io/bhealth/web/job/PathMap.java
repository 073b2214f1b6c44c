package io.bhealth.web.job;

import io.bhealth.judge.SwitchPath;
import io.bhealth.model.Finding;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.web.job.PortMap.Grade;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The switches that a job can have used, and the links between them.
 *
 * @param switches those with findings first, then by tier and name
 */
public record PathMap(List<Switch> switches, List<Trunk> trunks) {
  private static final int WIDEST_DRAWN = 9;
  private static final int COLUMN = 132;
  private static final int TIER = 104;

  /**
   * A switch on the path.
   *
   * @param tier how many links lie between it and the nearest of the job's hosts' switches
   * @param links how many of the path's links to other switches it has
   */
  public record Switch(
      String guid, String name, int tier, Set<String> hosts, int links, List<Finding> findings) {
    public String label() {
      return name.length() > 15 ? name.substring(0, 14) + "…" : name;
    }

    public String css() {
      return cssOf(findings);
    }
  }

  /** The path's links between two switches, given by GUID. */
  public record Trunk(String from, String to, List<Cable> links, List<Finding> findings) {
    public String css() {
      return cssOf(findings);
    }
  }

  /** The middle of a switch's box in the drawing. */
  public record Point(int x, int y) {}

  public static PathMap of(SwitchPath path, List<Finding> findings) {
    Map<String, String> names = new HashMap<>();
    Map<String, Set<String>> hosts = new HashMap<>();
    path.plugs()
        .forEach(
            (host, ports) ->
                ports.forEach(
                    port -> {
                      names.put(port.guid(), port.name());
                      hosts.computeIfAbsent(port.guid(), unused -> new HashSet<>()).add(host);
                    }));
    Map<String, List<String>> peers = new HashMap<>();
    Map<List<String>, List<Cable>> pairs = new LinkedHashMap<>();
    for (Cable link : path.links()) {
      SwitchPort near = link.switchPort();
      SwitchPort far = Objects.requireNonNull(link.farSwitch());
      names.put(near.guid(), near.name());
      names.put(far.guid(), far.name());
      peers.computeIfAbsent(near.guid(), unused -> new ArrayList<>()).add(far.guid());
      peers.computeIfAbsent(far.guid(), unused -> new ArrayList<>()).add(near.guid());
      pairs.computeIfAbsent(switchesOf(link), unused -> new ArrayList<>()).add(link);
    }
    Map<String, List<Finding>> onSwitch = new HashMap<>();
    Map<List<String>, List<Finding>> onPair = new HashMap<>();
    for (Finding finding : findings) {
      Cable cable = finding.cable();
      if (cable != null) {
        onSwitch
            .computeIfAbsent(cable.switchPort().guid(), unused -> new ArrayList<>())
            .add(finding);
        onPair.computeIfAbsent(switchesOf(cable), unused -> new ArrayList<>()).add(finding);
      }
    }
    Map<String, Integer> tiers = tiers(hosts.keySet(), peers);
    List<Switch> switches = new ArrayList<>();
    names.forEach(
        (guid, name) ->
            switches.add(
                new Switch(
                    guid,
                    name,
                    tiers.getOrDefault(guid, 1),
                    hosts.getOrDefault(guid, Set.of()),
                    peers.getOrDefault(guid, List.of()).size(),
                    onSwitch.getOrDefault(guid, List.of()))));
    switches.sort(
        Comparator.comparing((Switch node) -> node.findings().isEmpty())
            .thenComparing(Switch::tier)
            .thenComparing(Switch::name, NaturalOrder::compare));
    List<Trunk> trunks = new ArrayList<>();
    pairs.forEach(
        (pair, links) ->
            trunks.add(
                new Trunk(pair.get(0), pair.get(1), links, onPair.getOrDefault(pair, List.of()))));
    return new PathMap(switches, trunks);
  }

  /** A wider path is only listed: its drawing would be a tangle. */
  public boolean isDrawn() {
    return switches.size() > 1 && width() <= WIDEST_DRAWN * COLUMN;
  }

  public int width() {
    return COLUMN * byTier().values().stream().mapToInt(List::size).max().orElse(0);
  }

  public int height() {
    return TIER * switches.stream().mapToInt(Switch::tier).max().orElse(0) + 56;
  }

  /** By GUID, with the hosts' switches at the bottom. */
  public Map<String, Point> points() {
    int width = width();
    int bottom = height() - 28;
    Map<String, Point> points = new HashMap<>();
    byTier()
        .forEach(
            (tier, row) -> {
              for (int i = 0; i < row.size(); i++) {
                points.put(
                    row.get(i).guid(),
                    new Point(width * (2 * i + 1) / (2 * row.size()), bottom - tier * TIER));
              }
            });
    return points;
  }

  private Map<Integer, List<Switch>> byTier() {
    return switches.stream()
        .sorted(Comparator.comparing(Switch::name, NaturalOrder::compare))
        .collect(Collectors.groupingBy(Switch::tier));
  }

  private static String cssOf(List<Finding> findings) {
    return findings.stream()
        .map(Grade::of)
        .min(Comparator.naturalOrder())
        .map(grade -> "faulty " + grade.css())
        .orElse("plain");
  }

  private static List<String> switchesOf(Cable cable) {
    return Stream.concat(Stream.of(cable.switchPort()), Stream.ofNullable(cable.farSwitch()))
        .map(SwitchPort::guid)
        .sorted()
        .toList();
  }

  private static Map<String, Integer> tiers(Set<String> leaves, Map<String, List<String>> peers) {
    Map<String, Integer> tiers = new HashMap<>();
    Set<String> reached = leaves;
    for (int tier = 0; !reached.isEmpty(); tier++) {
      for (String guid : reached) {
        tiers.put(guid, tier);
      }
      reached =
          reached.stream()
              .flatMap(guid -> peers.getOrDefault(guid, List.of()).stream())
              .filter(guid -> !tiers.containsKey(guid))
              .collect(Collectors.toSet());
    }
    return tiers;
  }
}
