package io.bhealth.metrics;

import io.bhealth.host.Observer;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Counter;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.Signal;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A metric for each gauge and event, and for each counter that a source gives, named after its row.
 */
final class SourceMetrics {
  private static final Map<String, Metric> BY_SIGNAL = new TreeMap<>();

  static {
    for (Counter counter : Catalogue.rows(Counter.class)) {
      if (Counter.isFromSource(counter.name())) {
        add(counter, "_total", Metric.Type.COUNTER, "The adapter's " + counter.name() + ".");
      }
    }
    for (ObservedSignal signal : Catalogue.rows(ObservedSignal.class)) {
      if (signal.type() == ObservedSignal.Type.EVENT) {
        add(
            signal,
            "_events",
            Metric.Type.GAUGE,
            "The last hour's " + signal.name() + " events, if there were any.");
      } else {
        add(
            signal,
            signal.unit().metricSuffix(),
            Metric.Type.GAUGE,
            "A sensor's " + signal.name() + ".");
      }
    }
  }

  private SourceMetrics() {}

  static Collection<Metric> catalogue() {
    return BY_SIGNAL.values();
  }

  static List<Point> of(Observer.View view) {
    List<Point> points = new ArrayList<>();
    for (Observer.Port port : view.ports()) {
      port.totals()
          .forEach(
              (counter, total) -> {
                Metric metric = BY_SIGNAL.get(counter);
                if (metric != null) {
                  points.add(
                      metric.at(HostMetrics.labels(port.status().name()), total.doubleValue()));
                }
              });
    }
    Map<Map.Entry<Metric, Map<String, String>>, Double> values = new LinkedHashMap<>();
    for (Observation one : view.observations()) {
      Metric metric = BY_SIGNAL.get(one.signal());
      if (metric != null) {
        Map<String, String> labels = new TreeMap<>();
        if (one.isOfEverySample()) {
          labels.put("sensor", one.label());
        }
        if (one.port() != null) {
          labels.putAll(HostMetrics.labels(one.port()));
        }
        values.merge(
            Map.entry(metric, labels), Objects.requireNonNullElse(one.value(), 1.0), Double::sum);
      }
    }
    values.forEach((series, value) -> points.add(series.getKey().at(series.getValue(), value)));
    return points;
  }

  private static void add(Signal signal, String suffix, Metric.Type type, String help) {
    BY_SIGNAL.put(
        signal.name(),
        new Metric(
            "bhealth.infiniband." + signal.name(),
            HostMetrics.PREFIX + signal.name() + suffix,
            type,
            1,
            help));
  }
}
