package io.bhealth.setup;

/** The part that a host plays. One host may play both. */
public enum Role {
  EXECUTION,
  MANAGEMENT
}
