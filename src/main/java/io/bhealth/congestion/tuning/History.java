package io.bhealth.congestion.tuning;

import io.bhealth.model.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The recorded changes, oldest first. */
public record History(List<Change> changes) {
  public Optional<Change> last() {
    return lastOf(changes);
  }

  public Optional<Change> lastApplied() {
    return lastOf(applied());
  }

  /** What a rollback would undo: each undoes one more change, back to the site's own values. */
  public Optional<Change> undoable() {
    List<Change> standing = new ArrayList<>();
    for (Change change : applied()) {
      if (change.step() == Step.RESUME) {
        standing.clear();
      } else if (!change.step().undoes()) {
        standing.add(change);
      } else if (!standing.isEmpty()) {
        standing.remove(standing.size() - 1);
      }
    }
    return lastOf(standing);
  }

  /** Whether a reload has ended OpenSM since tuning was last resumed. */
  @Internal
  public boolean endedOpensm() {
    boolean ended = false;
    for (Change change : changes) {
      ended =
          change.state() == Change.State.ENDED_OPENSM || (ended && change.step() != Step.RESUME);
    }
    return ended;
  }

  /** The last change if it was to a firmer setting, which has yet to show that it does no harm. */
  Optional<Change> lastTightening() {
    List<Change> applied = applied();
    boolean fromStrict =
        applied.size() > 1 && applied.get(applied.size() - 2).step() == Step.STRICT;
    return lastOf(applied)
        .filter(
            change -> change.step() == Step.STRICT || (change.step() == Step.FIRM && !fromStrict));
  }

  /** How many of the latest changes were rolled back, with none kept between them. */
  int rollbacksInARow() {
    List<Change> applied = applied();
    int count = 0;
    for (int i = applied.size() - 1; i >= 0 && applied.get(i).step() == Step.ROLLBACK; i -= 2) {
      count++;
    }
    return count;
  }

  private List<Change> applied() {
    return changes.stream().filter(change -> change.state() == Change.State.APPLIED).toList();
  }

  private static Optional<Change> lastOf(List<Change> list) {
    return list.isEmpty() ? Optional.empty() : Optional.of(list.get(list.size() - 1));
  }
}
