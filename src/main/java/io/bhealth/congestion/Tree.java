package io.bhealth.congestion;

import java.util.Comparator;
import java.util.List;

/**
 * A bottleneck, and the links that wait because of it.
 *
 * @param victims nearest the root first. Port counters cannot tell whose packets waited, so these
 *     carry the traffic that feeds the root as well as any that is merely stuck behind it
 */
public record Tree(Flow root, Kind kind, List<Flow> victims, int victimCount, List<Doubt> doubts) {
  /** A tree keeps this many victims: those between switches before the adapters. */
  public static final int MOST_VICTIMS = 1000;

  public Tree(Flow root, Kind kind, List<Flow> victims, List<Doubt> doubts) {
    this(
        root,
        kind,
        victims.stream()
            .sorted(Comparator.comparing(victim -> !victim.isBetweenSwitches()))
            .limit(MOST_VICTIMS)
            .toList(),
        victims.size(),
        doubts);
  }

  /** What is wrong at the root. */
  public enum Kind {
    /** An adapter takes data more slowly than its link could bring it. */
    SLOW_RECEIVER,
    /** More is sent to an adapter than its link carries. */
    OVERSUBSCRIBED_RECEIVER,
    /** A link between switches is full, and its alternatives are busy too. */
    OVERLOADED_LINK,
    /** A link between switches is full while its alternatives have room. */
    UNBALANCED_ROUTING;

    public boolean isAtReceiver() {
      return this == SLOW_RECEIVER || this == OVERSUBSCRIBED_RECEIVER;
    }
  }

  public Confidence confidence() {
    return doubts.stream().map(Doubt::leaves).reduce(Confidence.HIGH, Confidence::atMost);
  }

  /** Whether links between switches wait, where traffic for other places gets stuck too. */
  public boolean spreads() {
    return victims.stream().anyMatch(Flow::isBetweenSwitches);
  }
}
