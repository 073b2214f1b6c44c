package io.bhealth.model;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for host names: names, shell-style globs and number ranges, parted by commas. It
 * ignores letter case, and the host's domain. A plain word may also be one of LSF's host groups,
 * which matches nothing until its {@link HostMembers} are added.
 */
public final class HostGlob {
  @Internal public static final HostGlob ALL = new HostGlob("*");

  private final String pattern;
  private final List<String> globs;
  private final Set<String> names;
  private final List<PathMatcher> matchers;
  private final List<PathMatcher> asCharacters;
  private final SortedSet<String> members;

  /**
   * Compiles a pattern of {@code *}, {@code ?}, {@code [0-4]}, <code>{a,b}</code>, commas and
   * ranges such as {@code [001-016,020]}. A range that is also a set of characters matches as both,
   * since this has always read it so: {@code n[10-12]} matches {@code n1}.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public HostGlob(String pattern) {
    this(pattern, true);
  }

  private HostGlob(String pattern, boolean rangesAreCharactersToo) {
    this.pattern = pattern;
    this.globs = new ArrayList<>();
    this.names = new HashSet<>();
    this.matchers = new ArrayList<>();
    this.asCharacters = new ArrayList<>();
    this.members = Collections.emptySortedSet();
    for (String term : split(pattern.toLowerCase(Locale.ROOT))) {
      List<String> ranged;
      try {
        ranged = HostRange.globs(term);
      } catch (IllegalArgumentException noRange) {
        if (!rangesAreCharactersToo) {
          throw noRange;
        }
        ranged = List.of(term);
      }
      for (String glob : ranged) {
        add(glob);
      }
      if (rangesAreCharactersToo && !ranged.contains(term)) {
        try {
          asCharacters.add(compile(term));
        } catch (PatternSyntaxException onlyARange) {
          // Such as [001-016], where 1-0 runs backwards.
        }
      }
    }
  }

  private HostGlob(HostGlob other, Collection<String> members) {
    this.pattern = other.pattern;
    this.globs = other.globs;
    this.names = other.names;
    this.matchers = other.matchers;
    this.asCharacters = other.asCharacters;
    this.members = Collections.unmodifiableSortedSet(new TreeSet<>(members));
  }

  /** The same as the constructor, but a range is only a range. */
  @Internal
  public static HostGlob of(String pattern) {
    return new HostGlob(pattern, false);
  }

  @Internal
  public static HostGlob anyOf(List<HostGlob> patterns) {
    StringJoiner all = new StringJoiner(",");
    for (HostGlob one : patterns) {
      all.add(one.pattern);
    }
    return of(all.toString());
  }

  /** What stands between a pattern's commas, but for those in brackets and braces. */
  @Internal
  public static List<String> split(String pattern) {
    List<String> terms = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i <= pattern.length(); i++) {
      char c = i < pattern.length() ? pattern.charAt(i) : ',';
      depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
      if (c == ',' && (depth <= 0 || i == pattern.length())) {
        terms.add(pattern.substring(start, i).strip());
        start = i + 1;
      }
    }
    terms.removeAll(List.of(""));
    return terms;
  }

  public boolean matches(String host) {
    return matchesAsMeant(host) || anyMatches(asCharacters, host);
  }

  /** Whether it matches only because a range is a set of characters too. */
  @Internal
  public boolean matchesOnlyAsCharacters(String host) {
    return matches(host) && !matchesAsMeant(host);
  }

  private boolean matchesAsMeant(String host) {
    return matchesByName(host) || members.contains(HostNames.shortName(host));
  }

  /** Whether it matches without LSF's word. */
  boolean matchesByName(String host) {
    return names.contains(host.toLowerCase(Locale.ROOT))
        || names.contains(HostNames.shortName(host))
        || anyMatches(matchers, host);
  }

  private static boolean anyMatches(List<PathMatcher> matchers, String host) {
    for (PathMatcher matcher : matchers) {
      if (matcher.matches(Path.of(host.toLowerCase(Locale.ROOT)))
          || (host.contains(".") && matcher.matches(Path.of(HostNames.shortName(host))))) {
        return true;
      }
    }
    return false;
  }

  /** Whether it is sure to match every host that another matches by name. */
  @Internal
  public boolean covers(HostGlob other) {
    for (String glob : other.globs) {
      if (!globs.contains(glob) && !GlobExamples.allMatch(glob, this)) {
        return false;
      }
    }
    return true;
  }

  /**
   * The plain words, as written: each a host's name or a host group's, which LSF ends with a slash.
   */
  @Internal
  public List<String> words() {
    List<String> words = new ArrayList<>();
    for (String term : split(pattern)) {
      if (isPlain(term)) {
        words.add(term.endsWith("/") ? term.substring(0, term.length() - 1) : term);
      }
    }
    return words;
  }

  /** The same pattern, which also matches the hosts with these short names. */
  @Internal
  public HostGlob with(Collection<String> shortNames) {
    return new HostGlob(this, shortNames);
  }

  @Internal
  public SortedSet<String> members() {
    return members;
  }

  private void add(String glob) {
    if (isPlain(glob)) {
      names.add(glob);
    } else {
      matchers.add(compile(glob));
    }
    globs.add(glob);
  }

  static PathMatcher compile(String glob) {
    return FileSystems.getDefault().getPathMatcher("glob:" + glob);
  }

  private static boolean isPlain(String term) {
    for (char special : "*?[{\\".toCharArray()) {
      if (term.indexOf(special) >= 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostGlob glob
        && pattern.equals(glob.pattern)
        && members.equals(glob.members);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
