package io.bhealth.model;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One reading of a signal at a port, or several summed up.
 *
 * @param first the time of the first of them, by the host's clock
 */
@Internal
public record TracePoint(
    PortName port,
    String signal,
    Instant first,
    Instant last,
    int count,
    double low,
    double mean,
    double high) {
  /** The readings that are kept over weeks: a cable's error rates, its light and its heat. */
  public static final List<ObservedSignal.Unit> UNITS =
      List.of(ObservedSignal.Unit.RATIO, ObservedSignal.Unit.DBM, ObservedSignal.Unit.CELSIUS);

  /** Empty for what is not kept. */
  public static Optional<TracePoint> of(Observation one) {
    PortName port = one.port();
    Double value = one.value();
    Instant time = one.at().time();
    return port == null || value == null || !one.isPeriodic() || !UNITS.contains(one.unit())
        ? Optional.empty()
        : Optional.of(new TracePoint(port, one.signal(), time, time, 1, value, value, value));
  }

  /** By port and signal, each series oldest first. */
  public static Map<PortName, Map<String, List<TracePoint>>> inSeries(List<TracePoint> points) {
    Map<PortName, Map<String, List<TracePoint>>> ports = new LinkedHashMap<>();
    for (TracePoint point : points) {
      ports
          .computeIfAbsent(point.port, unused -> new LinkedHashMap<>())
          .computeIfAbsent(point.signal, unused -> new ArrayList<>())
          .add(point);
    }
    for (Map<String, List<TracePoint>> port : ports.values()) {
      port.values().forEach(series -> series.sort(Comparator.comparing(TracePoint::first)));
    }
    return ports;
  }

  /** A series with one point in each period of some length since the epoch. */
  public static List<TracePoint> summed(List<TracePoint> series, Duration period) {
    List<TracePoint> sums = new ArrayList<>();
    long seconds = period.toSeconds();
    long current = Long.MIN_VALUE;
    for (TracePoint point : series) {
      long nth = Math.floorDiv(point.first.getEpochSecond(), seconds);
      sums.add(nth == current ? sums.remove(sums.size() - 1).plus(point) : point);
      current = nth;
    }
    return sums;
  }

  public TracePoint on(PortName newPort) {
    return new TracePoint(newPort, signal, first, last, count, low, mean, high);
  }

  private TracePoint plus(TracePoint other) {
    int both = count + other.count;
    return new TracePoint(
        port,
        signal,
        first.isBefore(other.first) ? first : other.first,
        last.isAfter(other.last) ? last : other.last,
        both,
        Math.min(low, other.low),
        (mean * count + other.mean * other.count) / both,
        Math.max(high, other.high));
  }
}
