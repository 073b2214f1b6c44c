package io.bhealth.congestion;

/** How well the counters support a conclusion; the surest first. */
public enum Confidence {
  HIGH,
  MEDIUM,
  LOW;

  public Confidence atMost(Confidence limit) {
    return compareTo(limit) >= 0 ? this : limit;
  }
}
