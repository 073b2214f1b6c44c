package io.bhealth.model.fabric;

import io.bhealth.model.Count;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.ResetScope;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A port in a sweep, with what earlier sweeps add to it. One that the sweep did not see is carried
 * over with an unknown link, and one that is down keeps the peer that it last had.
 *
 * @param lastKnown its link when last seen, which it has had since {@code linkSince}
 * @param best the best link that it has had to this peer
 * @param lastUp null if it was never seen up
 */
public record SweptPort(
    FabricPort port,
    Map<String, SweptCounter> counters,
    Clearing clearing,
    Link lastKnown,
    Instant linkSince,
    @Nullable Link best,
    @Nullable Instant lastUp) {

  /** Whether bhealth has cleared the error and wait counters since it read them. */
  public enum Clearing {
    NONE,
    /** It may have: the next rise is a lower bound. */
    PENDING,
    DONE,
    /** The same two, for the wait counter alone. */
    WAIT_PENDING,
    WAIT_DONE;

    @Internal
    public static Clearing of(ResetScope scope, boolean done) {
      if (scope == ResetScope.WAIT) {
        return done ? WAIT_DONE : WAIT_PENDING;
      }
      return done ? DONE : PENDING;
    }

    @Internal
    public boolean isPending() {
      return this == PENDING || this == WAIT_PENDING;
    }

    /** The same clearing, no longer known to have happened. */
    @Internal
    public Clearing inDoubt() {
      return this == NONE ? NONE : of(scope(), false);
    }

    @Internal
    public boolean hasCleared(String counter) {
      return (this == DONE || this == WAIT_DONE) && scope().covers(counter);
    }

    @Internal
    public boolean mayHaveCleared(String counter) {
      return isPending() && scope().covers(counter);
    }

    private ResetScope scope() {
      return this == WAIT_PENDING || this == WAIT_DONE
          ? ResetScope.WAIT
          : ResetScope.ERRORS_AND_WAIT;
    }
  }

  public FabricEnd end() {
    return port.end();
  }

  public SweptPort with(Clearing newClearing) {
    return new SweptPort(port, counters, newClearing, lastKnown, linkSince, best, lastUp);
  }

  /** The odometer to subtract from a later one. A counter that was cleared is no longer pinned. */
  public Map<String, Count> odometer() {
    Map<String, Count> counts = new TreeMap<>();
    counters.forEach(
        (name, counter) -> {
          Count count = counter.count();
          boolean freed = count.status() == Count.Status.PINNED && clearing.hasCleared(name);
          counts.put(
              name, freed ? new Count(count.total(), count.doubts(), Count.Status.LIVE) : count);
        });
    return counts;
  }
}
