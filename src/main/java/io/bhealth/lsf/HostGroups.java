package io.bhealth.lsf;

import io.bhealth.model.HostGlob;
import io.bhealth.model.HostNames;
import io.bhealth.model.Internal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds which words of some host patterns are LSF's host groups, and who is in them. */
@Internal
public final class HostGroups {
  private HostGroups() {}

  /** The members by each word; none for one that LSF does not know. */
  public static Map<String, List<String>> ask(Lsf lsf, Set<String> words) throws LsfException {
    Map<String, List<String>> groups = new TreeMap<>();
    for (String word : words) {
      groups.put(word, lsf.members(word));
    }
    return groups;
  }

  /** A group cannot have a host's name, so only the other words need asking about. */
  public static Set<String> possible(Collection<HostGlob> patterns, Collection<String> hosts) {
    Set<String> words = new TreeSet<>();
    patterns.forEach(pattern -> words.addAll(pattern.words()));
    if (!words.isEmpty()) {
      HostNames known = new HostNames(hosts);
      words.removeIf(word -> known.find(word).isPresent());
    }
    return words;
  }
}
