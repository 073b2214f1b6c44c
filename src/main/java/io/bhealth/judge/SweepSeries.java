package io.bhealth.judge;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The sweeps around a job.
 *
 * @param marks oldest first
 * @param maps gives a sweep's routes. That is slow, so it is asked only where they matter
 */
public record SweepSeries(List<SweepMark> marks, Function<SweepMark, RouteMap> maps) {
  /** Those in a span, with the last one before it and the first one after it. */
  public SweepSeries around(Span span) {
    int first = 0;
    while (first + 1 < marks.size() && !marks.get(first + 1).time().isAfter(span.start())) {
      first++;
    }
    int last = first;
    while (last < marks.size() && marks.get(last).time().isBefore(span.end())) {
      last++;
    }
    return new SweepSeries(marks.subList(first, Math.min(last + 1, marks.size())), maps);
  }

  /** All that the hosts can have used, under any of the tables. */
  public SwitchPath pathOf(List<HostRun> runs, List<String> missingHosts) {
    Collection<SweepMark> routed = byTables().values();
    // Without tables, the last sweep still shows where the hosts hang.
    return (routed.isEmpty() ? marks.stream().skip(Math.max(0, marks.size() - 1)) : routed.stream())
        .map(mark -> maps.apply(mark).pathOf(runs, missingHosts))
        .reduce(SwitchPath::and)
        .orElse(SwitchPath.UNKNOWN);
  }

  /** One sweep for each set of tables: the latest whole one, which later jobs will want too. */
  Map<String, SweepMark> byTables() {
    Map<String, SweepMark> chosen = new LinkedHashMap<>();
    for (SweepMark mark : marks) {
      if (mark.forwarding() != null) {
        chosen.merge(
            mark.forwarding(),
            mark,
            (older, newer) -> newer.partial() && !older.partial() ? older : newer);
      }
    }
    return chosen;
  }
}
