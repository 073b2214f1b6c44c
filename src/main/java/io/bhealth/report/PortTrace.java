package io.bhealth.report;

import io.bhealth.model.Catalogue;
import io.bhealth.model.HostChange;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.model.TracePoint;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One port's readings of one unit over time.
 *
 * @param series by signal, oldest first
 * @param swaps the times at which another cable was put in
 */
@Internal
public record PortTrace(
    PortName port,
    ObservedSignal.Unit unit,
    Map<String, List<TracePoint>> series,
    List<Bound> bounds,
    List<HostChange> swaps) {
  /**
   * A level from which a signal makes a finding.
   *
   * @param words {@code warns at 1e-6}
   */
  public record Bound(String signal, double value, String words) {}

  /** Those of a host that have any reading, by port and then by unit. */
  public static List<PortTrace> of(Tables tables, String host, Limits limits, Instant from) {
    Sample newest = tables.hosts().find(host).flatMap(tables.samples()::newestOf).orElse(null);
    if (newest == null) {
      return List.of();
    }
    Map<PortName, Map<String, List<TracePoint>>> points = tables.traces().since(newest, from);
    CableHistory cables = new CableHistory(tables, host, newest.statuses());
    List<PortTrace> traces = new ArrayList<>();
    for (PortStatus port : newest.statuses()) {
      Map<String, List<TracePoint>> own = points.getOrDefault(port.name(), Map.of());
      for (ObservedSignal.Unit unit : TracePoint.UNITS) {
        Map<String, List<TracePoint>> series = new LinkedHashMap<>();
        List<Bound> bounds = new ArrayList<>();
        for (ObservedSignal row : Catalogue.rows(ObservedSignal.class)) {
          if (row.unit() == unit && own.containsKey(row.name())) {
            series.put(row.name(), own.get(row.name()));
            bounds.addAll(
                bounds(
                    limits.on(host).observed().getOrDefault(row.name(), row), port.name(), newest));
          }
        }
        if (!series.isEmpty()) {
          traces.add(new PortTrace(port.name(), unit, series, bounds, cables.swaps(port.name())));
        }
      }
    }
    return traces;
  }

  /** The site's, and the range of the module that is there now. */
  private static List<Bound> bounds(ObservedSignal signal, PortName port, Sample newest) {
    List<Bound> bounds = new ArrayList<>();
    BiConsumer<String, @Nullable Double> add =
        (words, level) -> {
          if (level != null && Double.isFinite(level)) {
            bounds.add(new Bound(signal.name(), level, words + " " + signal.unit().of(level)));
          }
        };
    add.accept("warns at", signal.warn());
    add.accept("fails at", signal.fail());
    for (Observation one : newest.observations()) {
      if (one.signal().equals(signal.name()) && port.equals(one.port())) {
        add.accept("alarm under", one.ownFloor());
        add.accept("alarm over", one.ownLimit());
      }
    }
    return bounds;
  }
}
