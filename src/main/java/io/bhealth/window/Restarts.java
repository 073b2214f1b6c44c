package io.bhealth.window;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.SweptCounter;
import io.bhealth.model.fabric.SweptPort;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Tells which switches restarted between two sweeps. No counter says so, but most of a restarted
 * switch's cables have gone down together, as seen from one end or the other. If its cables to
 * other switches all stayed up, it was its hosts that restarted. Hosts reset their own counters,
 * which can hide their cables' fall, so it is also enough that every cable to other switches went
 * down, if those are several switches.
 */
final class Restarts {
  private static final int FEWEST_CABLES = 3;

  private Restarts() {}

  static Set<String> between(Map<FabricEnd, SweptPort> before, FabricReading reading) {
    Map<String, Integer> cables = new HashMap<>();
    Map<String, Integer> downed = new HashMap<>();
    Set<String> switches =
        reading.ports().stream()
            .filter(FabricPort::onSwitch)
            .map(port -> port.end().node())
            .collect(Collectors.toSet());
    Map<String, Boolean> uplinksStayedUp = new HashMap<>();
    Map<String, Boolean> uplinksAllFell = new HashMap<>();
    Map<String, Set<String>> neighbours = new HashMap<>();
    for (FabricPort port : reading.ports()) {
      FabricEnd peer = port.peer();
      if (port.onSwitch() && peer != null) {
        cables.merge(port.end().node(), 1, Integer::sum);
        boolean down =
            wentDown(port.end(), before, reading)
                || wentDown(peer, before, reading)
                || (switches.contains(peer.node()) && wasDown(peer, before));
        if (down) {
          downed.merge(port.end().node(), 1, Integer::sum);
        }
        if (switches.contains(peer.node())) {
          uplinksAllFell.merge(port.end().node(), down, Boolean::logicalAnd);
          neighbours.computeIfAbsent(port.end().node(), unused -> new TreeSet<>()).add(peer.node());
          uplinksStayedUp.merge(
              port.end().node(), !down && wouldShow(peer, before, reading), Boolean::logicalAnd);
        }
      }
    }
    Set<String> restarted = new TreeSet<>();
    downed.forEach(
        (guid, count) -> {
          if (count >= FEWEST_CABLES
              && 2 * count > cables.getOrDefault(guid, 0)
              && !uplinksStayedUp.getOrDefault(guid, false)) {
            restarted.add(guid);
          }
        });
    neighbours.forEach(
        (guid, others) -> {
          if (others.size() > 1 && uplinksAllFell.getOrDefault(guid, false)) {
            restarted.add(guid);
          }
        });
    return restarted;
  }

  /** A sweep during a restart has already taken in the neighbours' {@code link_downed}. */
  private static boolean wasDown(FabricEnd end, Map<FabricEnd, SweptPort> before) {
    SweptPort earlier = before.get(end);
    return earlier != null && earlier.lastUp() != null && earlier.port().link().state().isDown();
  }

  /** Whether a port was up, and able to count its link's going down. */
  private static boolean wouldShow(
      FabricEnd end, Map<FabricEnd, SweptPort> before, FabricReading reading) {
    SweptPort earlier = before.get(end);
    SweptCounter old = earlier == null ? null : earlier.counters().get(Counter.LINK_DOWNED);
    Long value = reading.values().getOrDefault(end, Map.of()).get(Counter.LINK_DOWNED);
    return earlier != null
        && earlier.port().link().state().isUp()
        && old != null
        && old.count().status() == Count.Status.LIVE
        && value != null;
  }

  private static boolean wentDown(
      FabricEnd end, Map<FabricEnd, SweptPort> before, FabricReading reading) {
    SweptPort earlier = before.get(end);
    SweptCounter old = earlier == null ? null : earlier.counters().get(Counter.LINK_DOWNED);
    Long value = reading.values().getOrDefault(end, Map.of()).get(Counter.LINK_DOWNED);
    return earlier != null
        && old != null
        && value != null
        && value > 0
        && (value != old.raw() || earlier.clearing() == SweptPort.Clearing.DONE);
  }
}
