package io.bhealth.model.metric;

import io.bhealth.model.Internal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table of metrics. Values are in Datadog's unit, and each output converts.
 *
 * @param datadog its whole name there; null if it is not sent
 * @param prometheus its whole name there, {@code _total} included; null if it is not exposed
 * @param toBaseUnit multiplies a value into the unit that the Prometheus name gives
 */
public record Metric(
    @Nullable String datadog,
    @Nullable String prometheus,
    Type type,
    double toBaseUnit,
    String help) {
  /** Its type for Prometheus. To DogStatsD all but a rise are gauges. */
  public enum Type {
    GAUGE,
    COUNTER,
    /** What a counter has gained since it was last sent. Only DogStatsD has these. */
    @Internal
    RISE
  }

  public static Metric gauge(String datadog, String prometheus, double toBaseUnit, String help) {
    return new Metric(datadog, prometheus, Type.GAUGE, toBaseUnit, help);
  }

  public Point at(Map<String, String> tags, @Nullable Double value) {
    return new Point(this, tags, value);
  }

  /** This metric in Prometheus alone, for when Datadog gets another value. */
  @Internal
  public Metric forPrometheus() {
    return new Metric(null, prometheus, type, toBaseUnit, help);
  }

  @Internal
  public Metric forDatadog() {
    return new Metric(datadog, null, type, toBaseUnit, help);
  }
}
