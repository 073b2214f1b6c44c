package io.bhealth.config;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.PortName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the rules and groups that can never apply. They are no mistakes: the rest of the file
 * holds.
 */
@Internal
public final class DeadRules {
  private static final String TAKEN =
      ": earlier rules match all its hosts. Put it before them, and give it all the ports of those hosts";

  private DeadRules() {}

  /** A sentence for each that the file alone shows. */
  public static List<String> in(Config config) {
    return in(config, List.of());
  }

  /** The same, with those that earlier ones leave none of these hosts. */
  public static List<String> in(Config config, List<String> hosts) {
    Set<String> dead = new LinkedHashSet<>();
    List<LinkRule> rules = config.links().rules();
    for (int i = 0; i < rules.size(); i++) {
      LinkRule rule = rules.get(i);
      String name =
          "the links rule for \""
              + rule.hosts()
              + "\""
              + (rule.ports().isEmpty() ? "" : " and " + names(rule.ports()));
      whyDead(rule, rules.subList(0, i), config.links())
          .map(why -> name + " can never apply" + why)
          .or(
              () ->
                  Optional.of(name + " applies to none of the cluster's hosts" + TAKEN)
                      .filter(unused -> isIdle(rule, config.links(), hosts)))
          .ifPresent(dead::add);
    }
    List<HostGlob> earlier = new ArrayList<>();
    for (ClosingPolicy.Group group : config.closing().groups()) {
      if (areTaken(group.hosts(), earlier)) {
        dead.add(
            "the group " + group.name() + " can never apply: earlier groups have all its hosts");
      } else if (group.maxHosts() > config.closing().maxHosts()
          && group.maxHosts() < ClosingSection.MOST_HOSTS) {
        dead.add(
            "the cap of group "
                + group.name()
                + " can never apply: the cluster's closing.max_hosts is lower, and holds too");
      }
      earlier.add(group.hosts());
    }
    return List.copyOf(dead);
  }

  private static Optional<String> whyDead(
      LinkRule rule, List<LinkRule> earlier, LinkPolicy policy) {
    List<LinkRule> same = earlier.stream().filter(rule::hasHostsOf).toList();
    // The patterns of one list do not take hosts from each other.
    LinkRule lead = same.isEmpty() ? rule : same.get(0);
    List<HostGlob> before =
        earlier.stream()
            .takeWhile(other -> !other.hasHostsOf(rule))
            .filter(other -> !other.isTwinOf(lead))
            .map(LinkRule::hosts)
            .toList();
    if (areTaken(rule.hosts(), before)) {
      return Optional.of(TAKEN);
    }
    if (rule.isForAllPorts() && same.stream().anyMatch(LinkRule::isForAllPorts)) {
      return Optional.of(
          ": an earlier rule for the same hosts covers all their ports. Join the two");
    }
    List<PortName> named =
        rule.ports().stream()
            .filter(port -> same.stream().anyMatch(other -> other.ports().contains(port)))
            .toList();
    if (!named.isEmpty()) {
      return Optional.of(
          " to " + names(named) + ", which an earlier rule for the same hosts names");
    }
    Set<String> excluded = new HashSet<>(policy.excludeDevices());
    policy.rules().stream()
        .filter(rule::hasHostsOf)
        .forEach(other -> excluded.addAll(other.excludeDevices()));
    List<PortName> ignored = rule.ports().stream().filter(port -> port.isAmong(excluded)).toList();
    return ignored.isEmpty()
        ? Optional.empty()
        : Optional.of(" to " + names(ignored) + ", which exclude_devices leaves out");
  }

  private static boolean isIdle(LinkRule rule, LinkPolicy policy, List<String> hosts) {
    return hosts.stream().anyMatch(rule.hosts()::matches)
        && hosts.stream()
            .filter(rule.hosts()::matches)
            .noneMatch(host -> policy.rulesFor(host).contains(rule));
  }

  private static boolean areTaken(HostGlob hosts, List<HostGlob> earlier) {
    boolean membersTaken =
        hosts.members().stream()
            .allMatch(host -> earlier.stream().anyMatch(other -> other.matches(host)));
    boolean isHostGroup =
        !hosts.members().isEmpty() && hosts.words().equals(List.of(hosts.toString()));
    return membersTaken && (isHostGroup || HostGlob.anyOf(earlier).covers(hosts));
  }

  private static String names(List<PortName> ports) {
    return ports.stream().map(PortName::toString).collect(Collectors.joining(", "));
  }
}
