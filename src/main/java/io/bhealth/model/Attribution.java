package io.bhealth.model;

/** Whether a job was alone on the host while a counter rose. */
public enum Attribution {
  EXCLUSIVE,
  SHARED
}
