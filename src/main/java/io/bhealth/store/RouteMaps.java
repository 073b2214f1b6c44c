package io.bhealth.store;

import io.bhealth.judge.RouteMap;
import io.bhealth.judge.SweepMark;
import io.bhealth.judge.SweptEnds;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The sweeps last used and their routes, which the jobs of one period all want. They never change.
 */
final class RouteMaps {
  private static final int KEPT = 4;

  private final Map<SweepMark, RouteMap> routes = new LinkedHashMap<>(KEPT, 0.75f, true);
  private final Map<SweepMark, SweptEnds> decoded = new LinkedHashMap<>(KEPT, 0.75f, true);

  /** Decoding a large one takes longer than a page may. */
  SweptEnds ends(SweepMark mark, Sweeps sweeps) {
    return recall(
        decoded, mark, () -> new SweptEnds(sweeps.load(sweeps.find(mark.id()).orElseThrow())));
  }

  RouteMap of(SweepMark mark, Sweeps sweeps) {
    return recall(
        routes,
        mark,
        () -> {
          SweepRow row = sweeps.find(mark.id()).orElseThrow();
          return new RouteMap(sweeps.topology(row), sweeps.forwarding(row));
        });
  }

  /** Loads outside the lock, so that no reader waits for another's sweep. */
  private static <T> T recall(
      Map<SweepMark, T> leastRecentFirst, SweepMark mark, Supplier<T> load) {
    T known;
    synchronized (leastRecentFirst) {
      known = leastRecentFirst.get(mark);
    }
    T value = known != null ? known : load.get();
    synchronized (leastRecentFirst) {
      leastRecentFirst.put(mark, value);
      if (leastRecentFirst.size() > KEPT) {
        leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
      }
    }
    return value;
  }
}
