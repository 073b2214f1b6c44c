package io.bhealth.model;

import java.util.Locale;

/** Where a group of LSF's metrics comes from, in the order and under the names that Datadog has. */
public enum LsfSource {
  LSCLUSTERS,
  LSHOSTS,
  BHOSTS,
  LSLOAD,
  BQUEUES,
  BSLOTS,
  BJOBS,
  LSLOAD_GPU,
  BHOSTS_GPU,
  BADMIN_PERFMON,
  BHIST,
  BHIST_DETAILS;

  /** Its name in the configuration and in tags. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isDefault() {
    return compareTo(BJOBS) <= 0;
  }

  /** Whether LSF has nothing new to say within a minute. */
  public boolean isByTheMinute() {
    return compareTo(BADMIN_PERFMON) >= 0;
  }

  public boolean isPerJob() {
    return this == BJOBS || this == BHIST || this == BHIST_DETAILS;
  }
}
