package io.bhealth.judge;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The hosts' cables in one sweep, and which of their switch ends it could read. Jobs share it. */
public final class SweptEnds {
  /** How many of a job's cables were read, and whether that is all of them. */
  record Reach(long read, boolean all) {}

  private final Adapters adapters;
  private final Set<FabricEnd> unread;

  public SweptEnds(Sweep sweep) {
    adapters = new Adapters(sweep);
    unread =
        sweep.ports().values().stream()
            .filter(port -> port.port().onSwitch() && !isRead(port))
            .map(SweptPort::end)
            .collect(Collectors.toSet());
  }

  Reach of(List<HostRun> runs) {
    Adapters.Found found = adapters.of(runs, List.of());
    long read =
        found.ports().stream()
            .filter(port -> unread.isEmpty() || !unread.contains(port.switchPort().end()))
            .count();
    return new Reach(read, found.all() && read == found.ports().size());
  }

  /** Whether physical errors could have shown at a port. */
  static boolean isRead(SweptPort port) {
    boolean any = false;
    for (Map.Entry<String, Count> counter : port.odometer().entrySet()) {
      if (Counter.roleOf(counter.getKey()) == Counter.Role.PHYSICAL) {
        if (counter.getValue().status() != Count.Status.LIVE) {
          return false;
        }
        any = true;
      }
    }
    return any;
  }
}
