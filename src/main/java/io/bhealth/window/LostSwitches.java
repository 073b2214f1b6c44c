package io.bhealth.window;

import io.bhealth.model.Internal;
import io.bhealth.model.LinkState;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Switches that earlier sweeps saw and this one did not. The tools know nothing of a switch whose
 * uplinks are down, so they report no problem.
 */
@Internal
public final class LostSwitches {
  private static final int MOST_NAMED = 3;

  private LostSwitches() {}

  /** The sweep, partial if it has lost any. */
  public static Sweep noted(Sweep sweep) {
    Map<String, String> lost = new HashMap<>();
    Set<String> reached = new HashSet<>();
    for (SweptPort swept : sweep.ports().values()) {
      if (swept.port().onSwitch()) {
        if (swept.port().link().state() == LinkState.UNKNOWN) {
          lost.put(swept.end().node(), swept.port().nodeName());
        } else {
          reached.add(swept.end().node());
        }
      }
    }
    lost.keySet().removeAll(reached);
    if (lost.isEmpty()) {
      return sweep;
    }
    List<String> problems = new ArrayList<>(sweep.problems());
    // Only a sweep with no other problem can accept a loss.
    problems.add(
        0,
        "could not reach "
            + named(lost.values())
            + (problems.isEmpty() ? "; if that is meant, run `bhealth sweep --accept`" : ""));
    return new Sweep(sweep.time(), sweep.ports(), problems, sweep.restarted());
  }

  private static String named(Collection<String> switches) {
    int others = switches.size() - MOST_NAMED;
    return (switches.size() == 1 ? "switch " : "switches ")
        + switches.stream()
            .sorted(NaturalOrder::compare)
            .limit(MOST_NAMED)
            .collect(Collectors.joining(", "))
        + (others > 0 ? " and " + others + " more" : "");
  }
}
