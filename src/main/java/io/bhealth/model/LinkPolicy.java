package io.bhealth.model;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A site's link rules, and the devices that it has bhealth ignore everywhere. Only the first rule
 * that matches a host applies to it.
 */
public record LinkPolicy(List<LinkRule> rules, List<String> excludeDevices) {
  public static final LinkPolicy NONE = new LinkPolicy(List.of(), List.of());

  public Optional<LinkRule> ruleFor(String host) {
    return rules.stream().filter(rule -> rule.hosts().matches(host)).findFirst();
  }

  /** The device names and port names to ignore on a host. */
  public Set<String> excludedOn(String host) {
    Set<String> excluded = new HashSet<>(excludeDevices);
    ruleFor(host).ifPresent(rule -> excluded.addAll(rule.excludeDevices()));
    return excluded;
  }
}
