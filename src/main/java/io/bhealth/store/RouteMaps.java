package io.bhealth.store;

import io.bhealth.judge.RouteMap;
import io.bhealth.judge.SweepMark;
import java.util.LinkedHashMap;
import java.util.Map;

/** The routes of the sweeps last used, which the jobs of one period all want. They never change. */
final class RouteMaps {
  private static final int KEPT = 4;

  private final Map<SweepMark, RouteMap> leastRecentFirst = new LinkedHashMap<>(KEPT, 0.75f, true);

  RouteMap of(SweepMark mark, Sweeps sweeps) {
    RouteMap map =
        leastRecentFirst.computeIfAbsent(
            mark,
            unused -> {
              SweepRow row = sweeps.find(mark.id()).orElseThrow();
              return new RouteMap(sweeps.topology(row), sweeps.forwarding(row));
            });
    if (leastRecentFirst.size() > KEPT) {
      leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
    }
    return map;
  }
}
