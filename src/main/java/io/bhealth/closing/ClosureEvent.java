package io.bhealth.closing;

import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import java.time.Instant;
import java.util.List;

/** Something that can change a host's standing. */
@Internal
public sealed interface ClosureEvent {
  /**
   * Its evidence was judged.
   *
   * @param closureExcused whether an incident or a switch's restart accounts for our closure
   * @param inIncident whether the failures are only links that are out with other hosts'
   */
  record Judged(List<Finding> failures, boolean closureExcused, boolean inIncident)
      implements ClosureEvent {}

  /** A decision was made, and no command has run for it yet. */
  record Decided(Decision decision) implements ClosureEvent {}

  /** The command for a decision did not run, or had no effect. */
  record NotDone() implements ClosureEvent {}

  /** LSF shows it closed by an administrator, with or without our mark. */
  record SeenClosed(boolean ours) implements ClosureEvent {}

  /**
   * LSF shows it open after a closure, at a time by the poller's clock and by the host's.
   *
   * @param unseen the faults behind someone else's closure, worst first, which they may not know of
   * @param asked whether a person has asked the poller to open it
   */
  record SeenOpen(String host, Instant time, Moment onHost, List<Finding> unseen, boolean asked)
      implements ClosureEvent {
    public SeenOpen(String host, Instant time, Moment onHost) {
      this(host, time, onHost, List.of(), false);
    }
  }

  /** LSF's host has gone, and any closure with it. */
  record LeftLsf() implements ClosureEvent {}

  /** An exemption that covered it has ended. */
  record ExemptionEnded(Instant time, Moment onHost) implements ClosureEvent {}
}
