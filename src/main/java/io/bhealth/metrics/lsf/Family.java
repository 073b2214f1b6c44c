package io.bhealth.metrics.lsf;

import io.bhealth.lsf.Row;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The gauges of one source, with the column that each gauge and each tag is read from. */
final class Family {
  private record Gauge(Metric metric, String column, Unit unit, boolean taggedWithValue) {}

  private final String datadogPrefix;
  private final String prometheusPrefix;
  private final Map<String, String> tagColumns = new LinkedHashMap<>();
  private final List<Gauge> gauges = new ArrayList<>();
  private boolean fromText;

  Family(String datadogPrefix, String prometheusPrefix) {
    this.datadogPrefix = "ibm_spectrum_lsf." + datadogPrefix + ".";
    this.prometheusPrefix = "lsf_" + prometheusPrefix + "_";
  }

  Family tag(String name, String column) {
    tagColumns.put(name, column);
    return this;
  }

  /**
   * Datadog's check sends -1 for what a report in prose lacks, and nothing for a missing column.
   */
  Family fromText() {
    fromText = true;
    return this;
  }

  Family gauge(String datadog, String prometheus, String column, Unit unit, String help) {
    gauges.add(new Gauge(metric(datadog, prometheus, unit, help), column, unit, false));
    return this;
  }

  /** A gauge that is always 1, with the cell in a tag named {@code status}. */
  Family status(String column, String help) {
    Unit one = Unit.is(".+");
    gauges.add(new Gauge(metric("status", "status", one, help), column, one, true));
    return this;
  }

  Stream<Metric> metrics() {
    return gauges.stream().map(Gauge::metric);
  }

  /** Of rows with the same tags only the first counts: Prometheus refuses a repeated series. */
  List<Point> points(List<Row> rows, Map<String, String> common, boolean asDatadog) {
    List<Point> points = new ArrayList<>();
    Set<Map<String, String>> seen = new HashSet<>();
    for (Row row : rows) {
      Map<String, String> tags = tags(row, common, tagColumns);
      if (!seen.add(tags)) {
        continue;
      }
      for (Gauge gauge : gauges) {
        Map<String, String> own =
            gauge.taggedWithValue() ? tags(row, tags, Map.of("status", gauge.column())) : tags;
        String cell = row.get(gauge.column());
        Metric metric = gauge.metric();
        points.add(
            (asDatadog ? metric.forPrometheus() : metric).at(own, gauge.unit().read().apply(cell)));
        if (asDatadog && (fromText || row.cells().containsKey(gauge.column()))) {
          points.add(metric.forDatadog().at(own, gauge.unit().asDatadog().apply(cell)));
        }
      }
    }
    return points;
  }

  private static Map<String, String> tags(
      Row row, Map<String, String> common, Map<String, String> columns) {
    Map<String, String> tags = new LinkedHashMap<>(common);
    columns.forEach((name, column) -> tags.put(name, row.get(column)));
    tags.values().removeIf(String::isEmpty);
    return Collections.unmodifiableMap(tags);
  }

  private Metric metric(String datadog, String prometheus, Unit unit, String help) {
    return Metric.gauge(
        datadogPrefix + datadog,
        prometheusPrefix + prometheus + unit.suffix(),
        unit.toBaseUnit(),
        help);
  }
}
