package io.bhealth.config;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostGlob;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The host patterns of a configuration, and the configuration once LSF has had its word on them.
 */
@Internal
public final class NamedHosts {
  private NamedHosts() {}

  /** Those that LSF's word could widen. */
  public static List<HostGlob> in(Config config) {
    List<HostGlob> patterns = inRules(config);
    patterns.addAll(config.closing().hosts());
    return narrow(patterns);
  }

  /** Whether a host's own findings can depend on LSF's word. */
  public static boolean bearOnRules(Config config) {
    return !inRules(config).isEmpty();
  }

  /** What LSF's word has added to the patterns that findings depend on. */
  public static HostMembers membersInRules(Config config) {
    Map<String, List<String>> members = new TreeMap<>();
    for (HostGlob pattern : inRules(config)) {
      if (!pattern.members().isEmpty()) {
        members.put(pattern.toString(), List.copyOf(pattern.members()));
      }
    }
    return new HostMembers(members);
  }

  /** The configuration with these members, in place of any that it had. */
  public static Config with(Config config, HostMembers members) {
    List<LinkRule> rules = new ArrayList<>();
    for (LinkRule rule : config.links().rules()) {
      rules.add(rule.on(members.widen(rule.hosts())));
    }
    List<Limits.Group> limits = new ArrayList<>();
    for (Limits.Group group : config.limits().groups()) {
      limits.add(new Limits.Group(members.widen(group.hosts()), group.limits()));
    }
    List<HostGlob> closable = new ArrayList<>();
    for (HostGlob pattern : config.closing().hosts()) {
      closable.add(members.widen(pattern));
    }
    List<ClosingPolicy.Group> groups = new ArrayList<>();
    for (ClosingPolicy.Group group : config.closing().groups()) {
      groups.add(group.on(members.widen(group.hosts())));
    }
    return config.withRules(
        new LinkPolicy(rules, config.links().excludeDevices()),
        config.limits().with(limits),
        config.closing().with(closable, groups));
  }

  private static List<HostGlob> inRules(Config config) {
    List<HostGlob> patterns = new ArrayList<>();
    for (LinkRule rule : config.links().rules()) {
      patterns.add(rule.hosts());
    }
    for (ClosingPolicy.Group group : config.closing().groups()) {
      patterns.add(group.hosts());
    }
    return narrow(patterns);
  }

  private static List<HostGlob> narrow(List<HostGlob> patterns) {
    Set<HostGlob> narrow = new LinkedHashSet<>(patterns);
    narrow.remove(HostGlob.ALL);
    return new ArrayList<>(narrow);
  }
}
