package io.bhealth.setup;

/** The part that a host plays. One host may play several. */
public enum Role {
  EXECUTION,
  MANAGEMENT,
  /** It lets users ask the poller about their jobs. */
  LOGIN
}
