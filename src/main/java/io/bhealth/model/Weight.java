package io.bhealth.model;

/** How much a finding says about a job, most first. */
@Internal
public enum Weight {
  YES,
  POSSIBLY,
  /** Something was not measured. */
  UNKNOWN,
  NOTHING;

  public boolean isFault() {
    return this == YES || this == POSSIBLY;
  }
}
