package io.bhealth.config;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The {@code groups}, each with the site's limits and closing policy laid under its own keys. */
record GroupsSection(Limits limits, ClosingPolicy closing) {
  private static final Pattern NAME = Pattern.compile("(?U)\\w[\\w.-]{0,63}");

  static GroupsSection read(Value list, HostConfig host, Limits limits, ClosingPolicy closing) {
    List<Limits.Group> groupLimits = new ArrayList<>();
    List<ClosingPolicy.Group> groups = new ArrayList<>();
    Set<String> names = new HashSet<>();
    // A counter's rises are kept on every host if any host has a limit for it.
    Map<String, Limit> kept = new TreeMap<>(limits.counters());
    boolean ownLimits = false;
    for (Value item : list.items()) {
      Section group = item.section();
      String name = name(item, group.get("name"), names);
      if (group.get("hosts").items().isEmpty()) {
        item.mistake("a group needs hosts, such as hosts: \"cpu[01-16]\"");
      }
      HostGlob hosts = HostGlob.anyOf(HostPatterns.read(group.get("hosts")));
      groups.add(
          ClosingSection.read(name, hosts, group.section("closing"), group.get("mode"), closing));
      Limits own = LimitsSection.read(group.section("limits"), host, limits);
      groupLimits.add(new Limits.Group(hosts, own));
      ownLimits |= group.get("limits").isGiven();
      for (String counter : own.counters().keySet()) {
        kept.putIfAbsent(counter, LimitsSection.NO_LIMIT);
      }
    }
    return new GroupsSection(
        ownLimits
            ? new Limits(
                kept,
                limits.waitPerWord(),
                limits.noticesPerMegabyte(),
                limits.observed(),
                List.copyOf(groupLimits))
            : limits,
        closing.with(closing.hosts(), groups));
  }

  private static String name(Value group, Value value, Set<String> taken) {
    String description = "a name of letters, digits, - and _, such as old-racks";
    String name = value.text(description);
    if (value.isAbsent()) {
      group.mistake("a group needs a name");
    } else if (name != null && !NAME.matcher(name).matches()) {
      value.expected(description);
    } else if (name != null && !taken.add(Section.fold(name))) {
      value.mistake("two groups are named " + name);
    }
    return name == null ? "" : name;
  }
}
