package io.bhealth.report.ticket;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.List;

/**
 * A fault that shows no more, and what became of it.
 *
 * @param time the end of its evidence, or for a state when it was last decided on
 */
@Internal
public record PastFault(Finding finding, Instant time, Outcome outcome) {
  /** Errors stop showing with time or with the load, so their absence proves nothing. */
  public enum Outcome {
    UNPROVEN,
    /** Nothing records the proof of a link between switches. */
    UNKNOWN,
    PROVEN,
    CAME_BACK,
    INCIDENT
  }

  /** Whether it is known to need no repair. */
  public boolean isOver() {
    return outcome != Outcome.UNPROVEN && outcome != Outcome.UNKNOWN;
  }

  /** The findings of those that may still need a repair. */
  static List<Finding> open(List<PastFault> faults) {
    return faults.stream().filter(fault -> !fault.isOver()).map(PastFault::finding).toList();
  }
}
