package io.bhealth.metrics;

import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Prometheus's text format: values in base units, and nothing for what is unknown. */
public final class PrometheusText {
  /** The format escapes a newline, but no other control character, which a terminal would obey. */
  private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n]]");

  private record Family(Metric metric, Map<Labels, Double> series) {}

  private PrometheusText() {}

  /**
   * Of points with one name and the same labels, the first stands: a repeat fails a whole scrape.
   */
  public static void write(List<Point> points, OutputStream out) throws IOException {
    Map<String, Family> families = new HashMap<>();
    for (Point point : points) {
      Metric metric = point.metric();
      String name = metric.prometheus();
      Double value = point.value();
      if (name != null && value != null && isPossible(metric, value)) {
        families
            .computeIfAbsent(name, unused -> new Family(metric, new LinkedHashMap<>()))
            .series()
            .putIfAbsent(labels(point.tags()), inBaseUnit(metric, value));
      }
    }
    List<MetricSnapshot> snapshots = new ArrayList<>();
    families.forEach((name, family) -> snapshots.add(snapshot(name, family)));
    PrometheusTextFormatWriter.create().write(out, new MetricSnapshots(snapshots));
  }

  private static boolean isPossible(Metric metric, double value) {
    return Double.isFinite(value) && (metric.type() == Metric.Type.GAUGE || value >= 0);
  }

  /** Dividing keeps 35% at 0.35, where multiplying by 0.01 gives 0.35000000000000003. */
  private static double inBaseUnit(Metric metric, double value) {
    double factor = metric.toBaseUnit();
    return factor < 1 ? value / (1 / factor) : value * factor;
  }

  /** To Prometheus an empty label is no label. */
  private static Labels labels(Map<String, String> tags) {
    Labels.Builder labels = Labels.builder();
    tags.forEach(
        (name, value) -> {
          if (!value.isEmpty()) {
            labels.label(name, CONTROLS.matcher(value).replaceAll("?"));
          }
        });
    return labels.build();
  }

  private static MetricSnapshot snapshot(String name, Family family) {
    String help = family.metric().help();
    if (family.metric().type() == Metric.Type.COUNTER) {
      CounterSnapshot.Builder counter =
          CounterSnapshot.builder().name(name.substring(0, name.lastIndexOf("_total"))).help(help);
      family
          .series()
          .forEach(
              (labels, value) ->
                  counter.dataPoint(
                      CounterDataPointSnapshot.builder().labels(labels).value(value).build()));
      return counter.build();
    }
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
    family
        .series()
        .forEach(
            (labels, value) ->
                gauge.dataPoint(
                    GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
    return gauge.build();
  }
}
