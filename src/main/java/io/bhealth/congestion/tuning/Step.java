package io.bhealth.congestion.tuning;

/** What can be done to the settings. */
public enum Step {
  FIRM,
  GENTLE,
  /** Restore what the latest change still standing replaced. */
  ROLLBACK,
  /** Take an administrator's edit as the new starting point; nothing is written. */
  RESUME
}
