package io.bhealth.model;

/** Where notifications can go. Each is spelled as its key under {@code notify}. */
@Internal
public enum Destination {
  COMMAND,
  MAIL,
  WEBHOOK,
  SLACK,
  PAGERDUTY;

  /** {@code notify.slack}. */
  public String key() {
    return "notify." + Labels.of(this);
  }
}
