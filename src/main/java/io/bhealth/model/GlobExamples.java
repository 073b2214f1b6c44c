package io.bhealth.model;

import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;

/** Tries a pattern on every name that a glob stands for, to tell whether it covers the glob. */
final class GlobExamples {
  private static final String LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789-_";

  /** No pattern names this character, so only a wildcard matches it. */
  private static final String ANY = "~";

  private static final int MOST = 100_000;

  private final HostGlob pattern;
  private int tried;

  private GlobExamples(HostGlob pattern) {
    this.pattern = pattern;
  }

  /** False where there are too many to try. */
  static boolean allMatch(String glob, HostGlob pattern) {
    return glob.indexOf('\\') < 0 && new GlobExamples(pattern).allMatch("", glob);
  }

  private boolean allMatch(String name, String rest) {
    if (rest.isEmpty()) {
      return ++tried <= MOST && pattern.matchesByName(name);
    }
    char first = rest.charAt(0);
    int end = first == '[' ? rest.indexOf(']') : first == '{' ? rest.indexOf('}') : 0;
    if (end < 0) {
      return false;
    }
    String after = rest.substring(end + 1);
    if (first == '{') {
      for (String choice : rest.substring(1, end).split(",", -1)) {
        if (!allMatch(name, choice + after)) {
          return false;
        }
      }
      return true;
    }
    for (String text : texts(rest.substring(0, end + 1))) {
      if (!allMatch(name + text, after)) {
        return false;
      }
    }
    return true;
  }

  private static List<String> texts(String token) {
    if (token.length() == 1) {
      return token.equals("*")
          ? List.of(ANY.repeat(64), "")
          : List.of(token.equals("?") ? ANY : token);
    }
    PathMatcher set = HostGlob.compile(token);
    return LETTERS
        .chars()
        .mapToObj(Character::toString)
        .filter(letter -> set.matches(Path.of(letter)))
        .toList();
  }
}
