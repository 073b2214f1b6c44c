package io.bhealth.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A site's link rules, and the devices that it has bhealth ignore everywhere. A host goes by the
 * first rule that matches it, and by the later rules for the same hosts.
 */
public record LinkPolicy(List<LinkRule> rules, List<String> excludeDevices) {
  public static final LinkPolicy NONE = new LinkPolicy(List.of(), List.of());

  public Optional<LinkRule> ruleFor(String host) {
    return rules.stream().filter(rule -> rule.hosts().matches(host)).findFirst();
  }

  /** The rules that apply to a host, in order. */
  @Internal
  public List<LinkRule> rulesFor(String host) {
    int first = 0;
    while (first < rules.size() && !rules.get(first).hosts().matches(host)) {
      first++;
    }
    // The first rule's list of patterns may match the host more than once.
    List<LinkRule> own = new ArrayList<>();
    for (int i = first; i < rules.size() && rules.get(i).isTwinOf(rules.get(first)); i++) {
      if (i == first || rules.get(i).hosts().matches(host)) {
        own.add(rules.get(i));
      }
    }
    List<LinkRule> applying = new ArrayList<>();
    for (LinkRule rule : rules.subList(first, rules.size())) {
      for (LinkRule one : own) {
        if (rule.hasHostsOf(one)) {
          applying.add(rule);
          break;
        }
      }
    }
    return applying;
  }

  /**
   * Whether a host may have left a port unread. It hears late that LSF has put it in a host group,
   * and until then goes by a later rule, which may exclude the port.
   */
  @Internal
  public boolean mayBeUnread(String host, PortName port, LinkRule naming) {
    if (naming.hosts().matchesByName(host)) {
      return false;
    }
    for (LinkRule rule : rules) {
      if (rule.hosts().matches(host) && port.isAmong(rule.excludeDevices())) {
        return true;
      }
    }
    return false;
  }

  /** The device names and port names to ignore on a host. */
  public Set<String> excludedOn(String host) {
    Set<String> excluded = new HashSet<>(excludeDevices);
    for (LinkRule rule : rulesFor(host)) {
      excluded.addAll(rule.excludeDevices());
    }
    return excluded;
  }
}
