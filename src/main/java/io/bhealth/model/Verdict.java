package io.bhealth.model;

/** The answer to "was it the network?". A job gets the first that applies. */
public enum Verdict {
  DEGRADED,
  ERRORS,
  CONGESTED,
  INCOMPLETE,
  IDLE,
  CLEAN
}
