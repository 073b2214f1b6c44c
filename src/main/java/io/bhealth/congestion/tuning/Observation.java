package io.bhealth.congestion.tuning;

import io.bhealth.congestion.Confidence;
import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Flow;
import io.bhealth.congestion.Tree;
import java.time.Instant;

/**
 * What tuning knows of the window between two sweeps. A tree has victims when links between
 * switches wait for it: adapters that wait may only be the senders that feed it.
 *
 * @param victimLinks those between switches, over all trees
 * @param gbps delivered to the adapters
 */
public record Observation(Instant from, Instant to, Sight sight, int victimLinks, double gbps) {
  /** The worst that a window showed. */
  public enum Sight {
    UNKNOWN,
    NO_TREE,
    TREE_WITHOUT_VICTIMS,
    TREE_WITH_VICTIMS
  }

  public static Observation of(Congestion window) {
    Double gbps = window.throughputGbps();
    if (gbps == null || window.partial() || window.deliveredBytes().isLowerBound()) {
      return new Observation(window.from(), window.to(), Sight.UNKNOWN, 0, 0);
    }
    long victims =
        window.trees().stream()
            .filter(tree -> tree.confidence() != Confidence.LOW)
            .flatMap(tree -> tree.victims().stream())
            .filter(Flow::isBetweenSwitches)
            .distinct()
            .count();
    Sight sight;
    if (victims > 0) {
      sight = Sight.TREE_WITH_VICTIMS;
    } else if (window.unmeasured() > 0 || window.trees().stream().anyMatch(Tree::spreads)) {
      sight = Sight.UNKNOWN;
    } else {
      sight = window.trees().isEmpty() ? Sight.NO_TREE : Sight.TREE_WITHOUT_VICTIMS;
    }
    return new Observation(window.from(), window.to(), sight, (int) victims, gbps);
  }

  public boolean hasVictims() {
    return sight == Sight.TREE_WITH_VICTIMS;
  }

  public boolean isKnown() {
    return sight != Sight.UNKNOWN;
  }
}
