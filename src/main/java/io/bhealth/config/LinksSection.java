package io.bhealth.config;

import io.bhealth.model.HostGlob;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.PortName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code links} rules, with the devices that are ignored everywhere. */
final class LinksSection {
  private static final Pattern DEVICE = Pattern.compile("[^/\\s,*]+(/\\d{1,3})?");
  private static final Pattern PORT = Pattern.compile("[^/\\s,*]+/\\d{1,3}");
  private static final Set<Double> WIDTHS = Set.of(1.0, 2.0, 4.0, 8.0, 12.0);

  private LinksSection() {}

  static LinkPolicy read(Value links, Value excludedEverywhere) {
    List<LinkRule> rules = new ArrayList<>();
    for (Value item : links.items()) {
      Section rule = item.section();
      Value hosts = rule.get("hosts");
      List<PortName> ports = ports(rule.get("ports"));
      Double rate = rule.get("rate").positiveWithUnit("a rate in Gb/s, such as 400", "Gb/s");
      Integer width = width(rule.get("width"));
      List<String> excluded = devices(rule.get("exclude_devices"));
      if (hosts.items().isEmpty()) {
        item.mistake("a rule needs hosts; for all of them write hosts: \"*\"");
      }
      for (HostGlob glob : HostPatterns.read(hosts)) {
        rules.add(new LinkRule(glob, ports, rate, width, excluded));
      }
    }
    return new LinkPolicy(List.copyOf(rules), devices(excludedEverywhere));
  }

  private static List<PortName> ports(Value list) {
    List<PortName> ports = new ArrayList<>();
    for (String name : list.words(PORT, "a device and its port, such as mlx5_0/1")) {
      ports.add(PortName.parse(name).orElseThrow());
    }
    return List.copyOf(ports);
  }

  private static List<String> devices(Value list) {
    return list.words(DEVICE, "a device or a port, such as mlx5_2 or mlx5_2/2");
  }

  private static @Nullable Integer width(Value value) {
    String description = "1X, 2X, 4X, 8X or 12X";
    Double lanes = value.positiveWithUnit(description, "X");
    if (lanes == null) {
      return null;
    }
    if (!WIDTHS.contains(lanes)) {
      value.expected(description);
    }
    return lanes.intValue();
  }
}
