package io.bhealth.closing;

import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Spent;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the poller remembers about a host between rounds. {@link ClosureMachine} says when it
 * changes.
 *
 * @param linkDownOnly whether our closure has had no other cause than links being down, or slow in
 *     an incident
 * @param episode the hold or would-close already recorded for the failure that stands
 */
public record Standing(
    Closure closure, boolean linkDownOnly, Decision.@Nullable Action episode, Spent spent) {
  public static final Standing CLEAR = new Standing(Closure.NONE, false, null, Spent.NOTHING);

  /** A host that anyone has closed is not held open, nor waiting to be closed. */
  public Standing {
    episode = closure == Closure.NONE ? episode : null;
  }

  public Standing with(Closure newClosure) {
    return new Standing(newClosure, linkDownOnly && newClosure.takesRoom(), episode, spent);
  }

  /** The standing once a decision is stored, and before any command has run. */
  public Standing after(Decision decision) {
    return switch (decision.action()) {
      case CLOSE ->
          new Standing(
              Closure.CLOSING,
              decision.incident() != null || areLinksDown(decision.findings()),
              null,
              spent);
      case OPEN -> with(Closure.OPENING);
      case HOLD, WOULD_CLOSE -> new Standing(closure, linkDownOnly, decision.action(), spent);
    };
  }

  /** An episode ends with its failures, and a closed host may gain a further cause. */
  public Standing given(List<Finding> failures) {
    return new Standing(
        closure,
        linkDownOnly && areLinksDown(failures),
        failures.isEmpty() ? null : episode,
        spent);
  }

  /** The closure's other causes have turned out to be part of a link's going down. */
  public Standing forLinksDownAlone() {
    return new Standing(closure, closure.takesRoom(), episode, spent);
  }

  /**
   * It spends the earlier rises, unless the links merely came back: then a flap may be the first of
   * several.
   */
  public Standing openedByUs(Instant time, Moment onHost) {
    return new Standing(Closure.NONE, false, null, linkDownOnly ? spent : spent.upTo(time, onHost));
  }

  /** A person's opening spends the standing link faults too. */
  public Standing openedByPerson(Instant time, Moment onHost) {
    return new Standing(
        Closure.NONE, false, null, new Spent(onHost, time, new Spent.Opening(time, onHost)));
  }

  public Standing exemptUntil(Instant time, Moment onHost) {
    return new Standing(closure, linkDownOnly, episode, spent.upTo(time, onHost));
  }

  /** For when two hosts turn out to be one: neither loses its closure, nor what was spent of it. */
  @Internal
  public Standing joinedWith(Standing other) {
    Standing closed = closure == Closure.NONE ? other : this;
    return new Standing(
        closed.closure, closed.linkDownOnly, closed.episode, spent.joinedWith(other.spent));
  }

  private static boolean areLinksDown(List<Finding> failures) {
    return failures.stream().allMatch(failure -> failure.kind() == FindingKind.LINK_DOWN);
  }
}
