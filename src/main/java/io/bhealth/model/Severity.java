package io.bhealth.model;

/** Only a failure can close a host. */
public enum Severity {
  FAIL,
  WARN
}
