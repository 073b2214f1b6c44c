package io.bhealth.congestion.tuning;

import io.bhealth.congestion.Confidence;
import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Flow;
import io.bhealth.congestion.Tree;
import io.bhealth.model.Internal;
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

  /** Some host is always hung and some counter full, and a tree shows on several ports. */
  private static final int FEW_PORTS = 2;

  private static final double FEW_PORTS_SHARE = 0.01;

  /** For a fabric of unknown size. */
  public static Observation of(Congestion window) {
    return of(window, 0);
  }

  /** A switch that a sweep missed counts through its unmeasured ports. */
  @Internal
  public static Observation of(Congestion window, int fabricPorts) {
    double few = Math.max(FEW_PORTS, FEW_PORTS_SHARE * fabricPorts);
    boolean gaps = window.unmeasured() > few;
    Integer inexact = window.inexact();
    boolean understated = inexact == null ? window.deliveredBytes().isLowerBound() : inexact > few;
    Double gbps = window.throughputGbps();
    if (gbps == null || understated || (window.partial() && gaps)) {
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
    } else if (gaps || window.trees().stream().anyMatch(Tree::spreads)) {
      sight = Sight.UNKNOWN;
    } else {
      sight = window.trees().isEmpty() ? Sight.NO_TREE : Sight.TREE_WITHOUT_VICTIMS;
    }
    return new Observation(window.from(), window.to(), sight, (int) victims, gbps);
  }

  public boolean hasVictims() {
    return sight == Sight.TREE_WITH_VICTIMS;
  }

  /** A doubtful tree leaves the throughput known. */
  boolean hasThroughput() {
    return isKnown() || gbps > 0;
  }

  public boolean isKnown() {
    return sight != Sight.UNKNOWN;
  }
}
