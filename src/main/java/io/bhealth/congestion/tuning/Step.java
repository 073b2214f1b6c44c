package io.bhealth.congestion.tuning;

import io.bhealth.model.Internal;

/** What can be done to the settings. */
public enum Step {
  FIRM,
  GENTLE,
  /** Restore what the latest change still standing replaced. */
  ROLLBACK,
  /** Take an administrator's edit as the new starting point; nothing is written. */
  RESUME,
  /** Firmer than firm, and only ever on trial or kept by one. */
  STRICT,
  /** A rollback that holds only for the traffic on which the change did not pay. */
  REVERT,
  /** Note that the last change has paid; nothing is written. */
  KEEP;

  @Internal
  public boolean undoes() {
    return this == ROLLBACK || this == REVERT;
  }
}
