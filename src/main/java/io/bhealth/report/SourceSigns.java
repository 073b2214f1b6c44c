package io.bhealth.report;

import io.bhealth.judge.Span;
import io.bhealth.judge.suspects.Days;
import io.bhealth.judge.suspects.LimitJudge;
import io.bhealth.judge.suspects.Sign;
import io.bhealth.judge.suspects.Subject;
import io.bhealth.judge.suspects.TraceJudge;
import io.bhealth.model.KnownCable;
import io.bhealth.model.Limits;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.model.TracePoint;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The signs from below the counters, gathered a host at a time. */
final class SourceSigns {
  private static final double MARGIN_OF_FAILURE = 3;

  private SourceSigns() {}

  static List<Sign> of(Tables tables, Limits limits, List<String> hosts, Span period, Instant now) {
    Instant since = period.start();
    Set<String> observed = tables.observations().hostsSince(since);
    Set<String> traced = tables.traces().hosts();
    Set<String> holders = tables.cableFaults().laterHolders();
    LimitJudge atLimit = new LimitJudge(limits);
    TraceJudge traces = new TraceJudge(limits);
    List<Sign> signs = new ArrayList<>();
    for (String host : hosts) {
      Sample newest =
          observed.contains(host) || traced.contains(host) || holders.contains(host)
              ? tables.hosts().find(host).flatMap(tables.samples()::newestOf).orElse(null)
              : null;
      if (newest == null) {
        continue;
      }
      if (observed.contains(host)) {
        atLimit.add(
            newest,
            tables.observations().daily(host, period),
            tables.incidents().ofHost(host, since));
      }
      CableHistory cables = new CableHistory(tables, host, newest.statuses());
      Map<PortName, Map<String, List<TracePoint>>> points = tables.traces().since(newest, since);
      for (PortStatus port : newest.statuses()) {
        Instant arrived = cables.arrival(port.name());
        for (List<TracePoint> series : points.getOrDefault(port.name(), Map.of()).values()) {
          series.removeIf(
              point -> point.first().isBefore(arrived) || point.last().isAfter(period.end()));
          traces.add(host, port, series);
        }
      }
      if (holders.contains(host)) {
        cables.known(now).stream()
            .filter(
                known -> known.weightiest().isTelling() && !known.arrived().isAfter(period.end()))
            .forEach(known -> signs.add(sign(newest, known, period.end())));
      }
    }
    signs.addAll(atLimit.signs(hosts.size()));
    signs.addAll(traces.signs());
    return signs;
  }

  /**
   * It stands while the cable is there, so its day is that of the newest sample, or the period's
   * last.
   */
  private static Sign sign(Sample newest, KnownCable known, Instant until) {
    Instant last = Collections.min(List.of(newest.at().time(), until));
    return new Sign(
        new Subject.Host(newest.host()),
        Sign.Kind.BAD_CABLE,
        known.weightiest().finding().isFailure() ? MARGIN_OF_FAILURE : 1,
        new TreeSet<>(Set.of(Days.of(last))),
        "%s has had %s, since %s; %s"
            .formatted(known.port(), known.cable(), Days.of(known.arrived()), known.inWords()));
  }
}
