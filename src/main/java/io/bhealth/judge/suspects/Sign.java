package io.bhealth.judge.suspects;

import java.time.LocalDate;
import java.util.SortedSet;

/**
 * One reason for suspicion.
 *
 * @param margin how many times over it meets its rule; at least 1
 * @param days those on which it showed; never empty
 * @param words the whole fact, with its window and load
 */
public record Sign(
    Subject subject, Kind kind, double margin, SortedSet<LocalDate> days, String words) {
  /** The rule that was met. */
  public enum Kind {
    WARNINGS,
    STANDS_OUT,
    CLIMBING,
    CLOSURES,
    EXITS,
    AT_LIMIT,
    OUTLYING,
    WORSENING,
    BAD_CABLE
  }

  /** Grows slowly, so that two kinds of evidence outweigh a large figure of one kind. */
  double weight() {
    return 1 + Math.min(1, Math.log10(margin));
  }
}
