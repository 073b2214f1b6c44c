package io.bhealth.model;

/** A notification's severity, most urgent first. The words are also PagerDuty's. */
@Internal
public enum Urgency {
  CRITICAL,
  ERROR,
  WARNING,
  INFO
}
