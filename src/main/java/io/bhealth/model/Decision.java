package io.bhealth.model;

import java.time.Instant;
import java.util.List;

/**
 * Something that the poller did about a host, saw done, or would have done.
 *
 * @param jobs the jobs that were running when the evidence arose
 */
public record Decision(
    Instant time,
    String host,
    Action action,
    String reason,
    List<Finding> findings,
    List<JobId> jobs) {

  /** What was decided. */
  public enum Action {
    CLOSE,
    OPEN,
    HOLD,
    WOULD_CLOSE
  }
}
