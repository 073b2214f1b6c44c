package io.bhealth.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
    List<JobId> jobs,
    @Nullable Long incident) {
  /** A decision that is part of no incident. */
  public Decision(
      Instant time,
      String host,
      Action action,
      String reason,
      List<Finding> findings,
      List<JobId> jobs) {
    this(time, host, action, reason, findings, jobs, null);
  }

  @Internal
  public Decision in(@Nullable Long newIncident) {
    return new Decision(time, host, action, reason, findings, jobs, newIncident);
  }

  /** What was decided. */
  public enum Action {
    CLOSE,
    OPEN,
    HOLD,
    WOULD_CLOSE
  }
}
