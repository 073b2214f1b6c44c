package io.bhealth.model.verify;

import java.util.List;

/** What a verification shows, and why it is not a pass. */
public record Proof(Status status, List<String> reasons) {
  /** The last two are for the switch end alone. */
  public enum Status {
    PASSED,
    FAILED,
    NOT_PROVEN,
    AWAITING_SWEEP,
    NOT_SWEPT
  }

  public static Proof of(Status status, String... reasons) {
    return new Proof(status, List.of(reasons));
  }

  /** A fault is a fault however little else was seen, so it outweighs any doubt. */
  public static Proof weighing(List<String> faults, List<String> doubts) {
    if (!faults.isEmpty()) {
      return new Proof(Status.FAILED, List.copyOf(faults));
    }
    return new Proof(doubts.isEmpty() ? Status.PASSED : Status.NOT_PROVEN, List.copyOf(doubts));
  }
}
