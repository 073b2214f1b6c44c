package io.bhealth.model.fabric;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Link;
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
    DONE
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
          boolean freed =
              clearing == Clearing.DONE
                  && count.status() == Count.Status.PINNED
                  && Counter.named(name).filter(Counter::isResettable).isPresent();
          counts.put(
              name, freed ? new Count(count.total(), count.doubts(), Count.Status.LIVE) : count);
        });
    return counts;
  }
}
