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
    return lastOf(standing());
  }

  private List<Change> standing() {
    List<Change> standing = new ArrayList<>();
    for (Change change : applied()) {
      if (change.step() == Step.RESUME) {
        standing.clear();
      } else if (change.step().undoes()) {
        if (!standing.isEmpty()) {
          standing.remove(standing.size() - 1);
        }
      } else if (change.step() != Step.KEEP) {
        standing.add(change);
      }
    }
    return standing;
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

  Optional<Change> lastApplied(Step step) {
    return lastOf(applied().stream().filter(change -> change.step() == step).toList());
  }

  /** The change to gentle that the last one to firm followed, while it stands. */
  Optional<Change> startOfTrial() {
    List<Change> applied = applied();
    return lastApplied(Step.FIRM)
        .flatMap(firm -> lastOf(applied.subList(0, applied.lastIndexOf(firm))))
        .filter(change -> change.step() == Step.GENTLE && standing().contains(change));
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
