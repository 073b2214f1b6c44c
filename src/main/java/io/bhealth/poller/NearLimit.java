package io.bhealth.poller;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.ResetScope;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptCounter;
import io.bhealth.model.fabric.SweptPort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Chooses the switch ports to clear before a counter fills. Adapters are their hosts' to clear. */
final class NearLimit {
  /** Each costs a run of perfquery. The others wait for the next sweep. */
  static final int MOST_PORTS = 64;

  private NearLimit() {}

  /**
   * Ports with an error counter past half its range come first. Wait is past half on many busy
   * ports, and soon is again, so those take what room is left, and take turns.
   */
  static Map<FabricEnd, ResetScope> of(Sweep sweep, long turn, Predicate<FabricEnd> neverFills) {
    List<FabricEnd> errors = new ArrayList<>();
    List<FabricEnd> waiting = new ArrayList<>();
    for (SweptPort port : sweep.ports().values()) {
      if (port.port().onSwitch() && !neverFills.test(port.end())) {
        List<String> full =
            port.counters().entrySet().stream()
                .filter(entry -> isPastHalf(entry.getKey(), entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        if (full.stream().anyMatch(name -> Counter.roleOf(name).isError())) {
          errors.add(port.end());
        } else if (full.contains(Counter.XMIT_WAIT)) {
          waiting.add(port.end());
        }
      }
    }
    for (List<FabricEnd> queue : List.of(errors, waiting)) {
      Collections.rotate(queue, (int) (-turn * MOST_PORTS % Math.max(1, queue.size())));
    }
    Map<FabricEnd, ResetScope> due = new LinkedHashMap<>();
    errors.stream().limit(MOST_PORTS).forEach(end -> due.put(end, ResetScope.ERRORS_AND_WAIT));
    waiting.stream().limit(MOST_PORTS - due.size()).forEach(end -> due.put(end, ResetScope.WAIT));
    return due;
  }

  private static boolean isPastHalf(String name, SweptCounter swept) {
    return swept.count().status() != Count.Status.UNREADABLE
        && Counter.named(name)
            .filter(counter -> counter.isResettable() && swept.raw() > counter.maximum() / 2)
            .isPresent();
  }
}
