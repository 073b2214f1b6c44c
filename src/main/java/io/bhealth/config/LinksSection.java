package io.bhealth.config;

import io.bhealth.model.HostGlob;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.PortName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@code links} rules, with the devices that are ignored everywhere. */
final class LinksSection {
  private static final Pattern RANGE = Pattern.compile("\\[(\\d{1,2})-(\\d{1,2})]");
  private static final Pattern DEVICE = Pattern.compile("[^/\\s,*]+(/\\d{1,3})?");

  /** A name that stands without a port must look like an adapter's, and not an interface's. */
  private static final String ADAPTER =
      "(?!(?:ib|eth|bond|port)[\\d\\[])[a-z][\\w-]*(?:\\d|" + RANGE + ")";

  /** A pattern that was taken for a name would be a missing port on every host. */
  private static final Pattern PORT =
      Pattern.compile("[^/\\s,*?\\[\\]{}]+(" + RANGE + ")?/(?!0+$)\\d{1,3}|" + ADAPTER);

  private static final Pattern LANES = Pattern.compile("(?i)x? ?(\\d{1,2})(?:\\.0+)? ?x?");
  static final Set<Integer> LINK_LANES = Set.of(1, 2, 4, 8, 12);
  private static final Set<Integer> PCIE_LANES = Set.of(1, 2, 4, 8, 16);

  private LinksSection() {}

  static LinkPolicy read(Value links, Value excludedEverywhere) {
    List<LinkRule> rules = new ArrayList<>();
    Map<HostGlob, List<HostGlob>> earlier = new LinkedHashMap<>();
    for (Value item : links.items()) {
      Section rule = item.section();
      Value hosts = rule.get("hosts");
      List<PortName> ports = ports(rule.get("ports"));
      Integer width = lanes(rule.get("width"), LINK_LANES, "1X, 2X, 4X, 8X or 12X");
      Double rate = LinkRates.read(rule.get("rate"), width);
      Integer pcieWidth = lanes(rule.get("pcie_width"), PCIE_LANES, "x1, x2, x4, x8 or x16");
      boolean onlyWarns = rule.get("severity").oneOf("fail", "warn").equals("warn");
      List<String> excluded = devices(rule.get("exclude_devices"));
      if (hosts.items().isEmpty()) {
        item.mistake("a rule needs hosts; for all of them write hosts: \"*\"");
      }
      for (HostGlob glob : asSpeltBefore(HostPatterns.read(hosts), earlier)) {
        rules.add(new LinkRule(glob, ports, rate, width, excluded, pcieWidth, onlyWarns));
      }
    }
    return new LinkPolicy(List.copyOf(rules), devices(excludedEverywhere));
  }

  private static List<PortName> ports(Value list) {
    List<PortName> ports = new ArrayList<>();
    for (String name :
        expanded(
            list.words(PORT, "a device and its port, such as mlx5_0/1, or mlx5_0 for its first"))) {
      ports.add(PortName.parse(name).orElse(new PortName(name, 1)));
    }
    return List.copyOf(ports);
  }

  private static List<String> devices(Value list) {
    return expanded(list.words(DEVICE, "a device or a port, such as mlx5_2 or mlx5_2/2"));
  }

  /** {@code mlx5_[0-7]/1} stands for eight ports. */
  private static List<String> expanded(List<String> words) {
    List<String> names = new ArrayList<>();
    for (String word : words) {
      Matcher range = RANGE.matcher(word);
      if (range.find()) {
        int one = Integer.parseInt(range.group(1));
        int other = Integer.parseInt(range.group(2));
        IntStream.rangeClosed(Math.min(one, other), Math.max(one, other))
            .forEach(number -> names.add(range.replaceFirst(String.valueOf(number))));
      } else {
        names.add(word);
      }
    }
    return List.copyOf(names);
  }

  /** Rules are for the same hosts however those are written. */
  private static List<HostGlob> asSpeltBefore(
      List<HostGlob> globs, Map<HostGlob, List<HostGlob>> earlier) {
    HostGlob all = HostGlob.anyOf(globs);
    for (Map.Entry<HostGlob, List<HostGlob>> other : earlier.entrySet()) {
      if (other.getKey().covers(all) && all.covers(other.getKey())) {
        return other.getValue();
      }
    }
    earlier.put(all, globs);
    return globs;
  }

  private static @Nullable Integer lanes(Value value, Set<Integer> possible, String description) {
    String text = value.text(description);
    if (text == null) {
      return null;
    }
    Matcher lanes = LANES.matcher(text);
    if (lanes.matches() && possible.contains(Integer.valueOf(lanes.group(1)))) {
      return Integer.valueOf(lanes.group(1));
    }
    value.expected(description);
    return null;
  }
}
