package io.bhealth.closing;

import io.bhealth.model.Exemption;
import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.List;

/** What stands between a failure and a host's closure, before the mode and the cap have a say. */
@Internal
public enum Guard {
  /** Nothing: a failure would close it. */
  NONE,
  EXEMPT,
  CLOSED_BY_US,
  CLOSED_BY_OTHERS,
  /** LSF does not list it, or gives a status that could hide a closure. */
  NOT_SEEN_OPEN;

  public static Guard of(Closure closure, boolean openInLsf, boolean exempt) {
    if (exempt) {
      return EXEMPT;
    }
    return switch (closure) {
      case CLOSING, OURS, OPENING -> CLOSED_BY_US;
      case SOMEONE_ELSES -> CLOSED_BY_OTHERS;
      case NONE -> openInLsf ? NONE : NOT_SEEN_OPEN;
    };
  }

  /** An exemption may give the host's own name or LSF's. */
  public static boolean isExempt(
      List<Exemption> exemptions, String host, String lsfName, Instant now) {
    return exemptions.stream().anyMatch(one -> one.covers(host, now) || one.covers(lsfName, now));
  }
}
