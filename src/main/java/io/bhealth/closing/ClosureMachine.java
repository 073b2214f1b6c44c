package io.bhealth.closing;

import io.bhealth.closing.ClosureEvent.Decided;
import io.bhealth.closing.ClosureEvent.ExemptionEnded;
import io.bhealth.closing.ClosureEvent.Judged;
import io.bhealth.closing.ClosureEvent.SeenClosed;
import io.bhealth.closing.ClosureEvent.SeenOpen;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import java.util.List;

/**
 * Every change of a host's standing, and what must be stored with it. A close or an open is only an
 * intent until LSF shows it done, so a crash at any point is settled by what LSF shows next.
 */
@Internal
public final class ClosureMachine {
  /** A change to the stored decisions. */
  public sealed interface Effect {}

  /** Stores a decision that needs no command, or something that was seen done. */
  public record Add(Decision decision) implements Effect {}

  /** Stores a decision whose command may run once this is committed. */
  public record Intend(Decision decision) implements Effect {}

  /** What becomes of the stored intent. */
  public enum Settle implements Effect {
    CONFIRM,
    DROP
  }

  /** A standing and its effects, to be stored together or not at all. */
  public record Transition(Standing standing, List<Effect> effects) {}

  private ClosureMachine() {}

  public static Transition next(Standing standing, ClosureEvent event) {
    Closure closure = standing.closure();
    if (event instanceof Judged judged) {
      boolean excused = judged.closureExcused() && closure == Closure.OURS;
      Standing known = excused ? standing.forLinksDownAlone() : standing;
      return to(
          judged.inIncident() && !judged.failures().isEmpty()
              ? known
              : known.given(judged.failures()));
    }
    if (event instanceof Decided decided) {
      Decision decision = decided.decision();
      Standing after = standing.after(decision);
      return to(after, after.closure().isInDoubt() ? new Intend(decision) : new Add(decision));
    }
    if (event instanceof SeenClosed seen) {
      Closure shown = seen.ours() ? Closure.OURS : Closure.SOMEONE_ELSES;
      boolean intended = seen.ours() && closure == Closure.CLOSING;
      return shown == closure
          ? to(standing)
          : to(standing.with(shown), intended ? Settle.CONFIRM : Settle.DROP);
    }
    if (event instanceof SeenOpen seen) {
      return opened(standing, seen);
    }
    if (event instanceof ClosureEvent.LeftLsf) {
      return to(standing.with(Closure.NONE), Settle.DROP);
    }
    if (event instanceof ExemptionEnded ended) {
      return to(standing.exemptUntil(ended.time(), ended.onHost()));
    }
    return switch (closure) {
      case CLOSING -> to(standing.with(Closure.NONE), Settle.DROP);
      case OPENING -> to(standing.with(Closure.OURS), Settle.DROP);
      case NONE, OURS, SOMEONE_ELSES -> to(standing);
    };
  }

  private static Transition opened(Standing standing, SeenOpen seen) {
    Standing byPerson = standing.openedByPerson(seen.time(), seen.onHost());
    List<Finding> unseen = seen.unseen();
    String reason =
        unseen.isEmpty()
            ? Opening.BY_SOME_ADMINISTRATOR
            : Opening.DESPITE_A_FAULT.reason(
                Decider.brief(unseen) + ", which arose behind their closure");
    Decision opening =
        new Decision(seen.time(), seen.host(), Decision.Action.OPEN, reason, unseen, List.of());
    return switch (standing.closure()) {
      case NONE -> to(standing);
      case CLOSING -> to(byPerson, Settle.CONFIRM, new Add(opening));
      case OURS -> to(byPerson, new Add(opening));
      case OPENING ->
          to(
              seen.asked() ? byPerson : standing.openedByUs(seen.time(), seen.onHost()),
              Settle.CONFIRM);
      case SOMEONE_ELSES -> unseen.isEmpty() ? to(byPerson) : to(byPerson, new Add(opening));
    };
  }

  private static Transition to(Standing standing, Effect... effects) {
    return new Transition(standing, List.of(effects));
  }
}
