package io.bhealth.closing;

import io.bhealth.model.Internal;

/** Who has a host closed, as far as the poller knows. */
public enum Closure {
  NONE,
  /** {@code hclose} may have run, and {@code bhosts} has not confirmed it. */
  CLOSING,
  OURS,
  /** {@code hopen} may have run, and {@code bhosts} has not confirmed it. */
  OPENING,
  SOMEONE_ELSES;

  /** Whether it counts toward the cap. Doubt does. */
  public boolean takesRoom() {
    return this == CLOSING || this == OURS || this == OPENING;
  }

  /** Whether a command may have run that LSF has not confirmed. */
  @Internal
  public boolean isInDoubt() {
    return this == CLOSING || this == OPENING;
  }
}
