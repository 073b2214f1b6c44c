package io.bhealth.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Finds a host in a list that may spell it differently: LSF and the kernel often disagree on letter
 * case and on the domain. An ambiguous name matches nothing, and neither does another domain.
 */
public final class HostNames {
  private final Map<String, List<String>> byShortName = new HashMap<>();

  public HostNames(Collection<String> names) {
    for (String name : names) {
      byShortName.computeIfAbsent(shortName(name), unused -> new ArrayList<>()).add(name);
    }
  }

  /** The list's spelling of the name. */
  public Optional<String> find(String name) {
    List<String> candidates = byShortName.getOrDefault(shortName(name), List.of());
    if (candidates.contains(name)) {
      return Optional.of(name);
    }
    List<String> matches = candidates.stream().filter(name::equalsIgnoreCase).toList();
    if (matches.isEmpty()) {
      matches =
          candidates.stream().filter(other -> !other.contains(".") || !name.contains(".")).toList();
    }
    return matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty();
  }

  /** The name in lower case, without its domain. */
  public static String shortName(String name) {
    int dot = name.indexOf('.');
    return (dot < 0 ? name : name.substring(0, dot)).toLowerCase(Locale.ROOT);
  }
}
