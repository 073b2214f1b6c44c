package io.bhealth.config;

import io.bhealth.model.Internal;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the word that a mistyped one was likely meant to be. */
@Internal
public final class Spelling {
  private Spelling() {}

  public static Optional<String> nearest(String typed, Collection<String> words) {
    String best = null;
    int bound = Math.max(1, typed.length() / 3) + 1;
    for (String word : words) {
      if (Math.abs(word.length() - typed.length()) < bound) {
        int distance = distance(typed.toLowerCase(Locale.ROOT), word.toLowerCase(Locale.ROOT));
        if (distance < bound) {
          best = word;
          bound = distance;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Edits from one to the other, where swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
