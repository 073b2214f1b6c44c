package io.bhealth.congestion;

/** A reason to trust a tree less. */
public enum Doubt {
  PARTIAL_SWEEP(Confidence.MEDIUM, "a sweep missed part of the fabric"),
  NO_ROUTES(Confidence.MEDIUM, "forwarding tables are missing, so the cabling alone was followed"),
  ROOT_WAIT_UNKNOWN(Confidence.MEDIUM, "the root's own wait was not measured"),
  FILLED_COUNTERS(Confidence.MEDIUM, "the wait counters filled up, so the waits are lower bounds"),
  MAY_BE_ROUTINE(Confidence.LOW, "routine waiting can also fill a 32-bit counter in this time"),
  OTHER_CAUSE(Confidence.LOW, "another bottleneck can explain the same waiting"),
  ROOT_NOT_FULL(Confidence.LOW, "the root is the busiest way on, but was not full throughout");

  private final Confidence leaves;
  private final String words;

  Doubt(Confidence leaves, String words) {
    this.leaves = leaves;
    this.words = words;
  }

  public Confidence leaves() {
    return leaves;
  }

  public String words() {
    return words;
  }
}
