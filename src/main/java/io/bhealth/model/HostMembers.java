package io.bhealth.model;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The hosts that patterns match only by LSF's word: as members of a host group that the pattern
 * names, or under another of their names.
 *
 * @param byPattern short names in order; a pattern that gains no host is left out
 */
@Internal
public record HostMembers(Map<String, List<String>> byPattern) {
  public static final HostMembers NONE = new HostMembers(Map.of());

  /**
   * Works out what some patterns gain.
   *
   * @param groups LSF's names of the members, by each of {@link HostGlob#words} that is a group
   * @param lsfNames by the names that hosts are kept under, and by those that they report under
   */
  public static HostMembers of(
      Collection<HostGlob> patterns,
      Map<String, List<String>> groups,
      Map<String, String> lsfNames) {
    Set<String> aliased = new HashSet<>();
    lsfNames.forEach(
        (own, inLsf) -> {
          if (!own.equals(inLsf)) {
            aliased.add(inLsf);
          }
        });
    Map<String, String> aliases = new HashMap<>(lsfNames);
    aliases.values().retainAll(aliased);
    Map<String, List<String>> byPattern = new TreeMap<>();
    for (HostGlob pattern : patterns) {
      SortedSet<String> members = new TreeSet<>();
      for (String word : pattern.words()) {
        groups
            .getOrDefault(word, List.of())
            .forEach(host -> members.add(HostNames.shortName(host)));
      }
      HostGlob widened = pattern.with(members);
      Set<String> matched = new HashSet<>();
      aliases.forEach(
          (own, inLsf) -> {
            if (widened.matches(inLsf) || widened.matches(own)) {
              matched.add(inLsf);
            }
          });
      aliases.forEach(
          (own, inLsf) -> {
            if (matched.contains(inLsf) && !widened.matches(own)) {
              members.add(HostNames.shortName(own));
            }
          });
      if (!members.isEmpty()) {
        byPattern.put(pattern.toString(), List.copyOf(members));
      }
    }
    return new HostMembers(byPattern);
  }

  /** The pattern with these members, in place of any that it had. */
  public HostGlob widen(HostGlob pattern) {
    return pattern.with(byPattern.getOrDefault(pattern.toString(), List.of()));
  }

  /** All that one host needs to know. */
  public HostMembers about(String host) {
    String name = HostNames.shortName(host);
    Map<String, List<String>> own = new TreeMap<>();
    for (Map.Entry<String, List<String>> entry : byPattern.entrySet()) {
      if (entry.getValue().contains(name)) {
        own.put(entry.getKey(), List.of(name));
      }
    }
    return new HostMembers(own);
  }
}
