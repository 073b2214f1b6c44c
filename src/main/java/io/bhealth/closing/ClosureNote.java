package io.bhealth.closing;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the closing rounds remember about a host beside its standing.
 *
 * @param lsfEvent the time and account with which LSF logged our closure; empty if it did not say
 * @param unseen the failures that have arisen behind the closure that stands, but for down links
 * @param overlooked those with which they then opened it, at {@code opened}
 * @param reopening how our closure can end under the poller's policy; null without one
 * @param theirs null unless someone else has it closed
 */
@Internal
public record ClosureNote(
    @Nullable String lsfEvent,
    @Nullable Obstacle obstacle,
    List<Finding> unseen,
    List<Finding> overlooked,
    Instant opened,
    @Nullable Reopening reopening,
    @Nullable Theirs theirs) {

  /**
   * What a repaired host has to show.
   *
   * @param automatic false if only a person opens it
   */
  public record Reopening(boolean automatic, Duration verifyFor) {}

  /**
   * Someone else's closure.
   *
   * @param seen when a round first found it
   * @param comment empty if LSF shows none
   */
  public record Theirs(Instant seen, String comment) {}

  /**
   * Why bhealth does not close a host, or does not open it.
   *
   * @param unclosable whether no fault could close it, as long as this stands
   */
  public record Obstacle(String text, boolean unclosable) {}

  public static final ClosureNote NONE =
      new ClosureNote(null, null, List.of(), List.of(), Instant.EPOCH, null, null);

  public ClosureNote withLsfEvent(@Nullable String event) {
    return new ClosureNote(event, obstacle, unseen, overlooked, opened, reopening, theirs);
  }

  public ClosureNote withObstacle(@Nullable Obstacle why) {
    return new ClosureNote(lsfEvent, why, unseen, overlooked, opened, reopening, theirs);
  }

  public ClosureNote withUnseen(List<Finding> errors) {
    return new ClosureNote(lsfEvent, obstacle, errors, overlooked, opened, reopening, theirs);
  }

  public ClosureNote withOverlooked(List<Finding> errors, Instant time) {
    return new ClosureNote(
        lsfEvent,
        obstacle,
        unseen,
        errors,
        errors.isEmpty() ? Instant.EPOCH : time,
        reopening,
        theirs);
  }

  public ClosureNote withReopening(@Nullable Reopening way) {
    return new ClosureNote(lsfEvent, obstacle, unseen, overlooked, opened, way, theirs);
  }

  public ClosureNote withTheirs(@Nullable Theirs closure) {
    return new ClosureNote(lsfEvent, obstacle, unseen, overlooked, opened, reopening, closure);
  }

  /** The overlooked errors, which are spent and so close nothing. */
  public List<Finding> warnings() {
    return overlooked.stream()
        .map(
            error ->
                new Finding(
                    error.kind(),
                    Severity.WARN,
                    error.host(),
                    error.port(),
                    "opened despite " + error.summary(),
                    error.message()
                        + "; someone else had the host closed then, and has opened it. `bhealth verify` can clear this",
                    error.evidence(),
                    null,
                    null,
                    error.cable()))
        .toList();
  }
}
