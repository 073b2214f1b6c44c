package io.bhealth.web;

import io.bhealth.model.Internal;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortName;
import io.bhealth.model.TracePoint;
import io.bhealth.model.Words;
import io.bhealth.report.PortTrace;
import io.bhealth.report.text.Style;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A {@link PortTrace} laid out for SVG.
 *
 * @param levels the labels of the vertical axis, and {@code times} of the horizontal one
 */
@Internal
public record Chart(
    PortName port,
    String title,
    List<Line> lines,
    List<Mark> levels,
    List<Mark> times,
    List<Mark> swaps) {
  public static final int WIDTH = 400;
  public static final int HEIGHT = 170;
  public static final int LEFT = 44;
  public static final int RIGHT = 384;
  public static final int TOP = 8;
  public static final int BOTTOM = 148;

  /** A host's reading stands for as many intervals, so a longer pause is a gap. */
  private static final int INTERVALS_JOINED = 3;

  private static final int MOST_TIMES = 5;

  /**
   * One signal.
   *
   * @param mean a path through its means, broken where nothing was read
   * @param range a path around its lowest and highest readings
   * @param summary its figures in words
   */
  public record Line(String signal, String mean, String range, String summary, List<Mark> bounds) {}

  /** Something at one height, or at one time. */
  public record Mark(int at, String words) {}

  /**
   * A host's charts. They share their period, from its first reading on.
   *
   * @param interval at which readings are due
   */
  static List<Chart> of(List<PortTrace> traces, Instant to, Duration interval, ZoneId zone) {
    Instant dayBefore = to.minus(Duration.ofDays(1));
    Instant from =
        Stream.concat(
                Stream.of(dayBefore), traces.stream().flatMap(Chart::points).map(TracePoint::first))
            .min(Comparator.naturalOrder())
            .orElseThrow();
    Map<ObservedSignal.Unit, Axis> axes = new EnumMap<>(ObservedSignal.Unit.class);
    return traces.stream()
        .map(
            trace ->
                new Plot(
                        axes.computeIfAbsent(trace.unit(), unit -> axis(unit, traces)),
                        from,
                        to,
                        zone)
                    .draw(trace, interval.multipliedBy(INTERVALS_JOINED)))
        .toList();
  }

  private static Axis axis(ObservedSignal.Unit unit, List<PortTrace> traces) {
    return Axis.over(
        unit == ObservedSignal.Unit.RATIO,
        traces.stream()
            .filter(trace -> trace.unit() == unit)
            .flatMap(
                trace ->
                    Stream.concat(
                        points(trace)
                            .flatMap(point -> Stream.of(point.low(), point.mean(), point.high())),
                        trace.bounds().stream().map(PortTrace.Bound::value)))
            .mapToDouble(Double::doubleValue));
  }

  private static Stream<TracePoint> points(PortTrace trace) {
    return trace.series().values().stream().flatMap(List::stream);
  }

  private record Plot(Axis axis, Instant from, Instant to, ZoneId zone) {
    Chart draw(PortTrace trace, Duration longestPause) {
      return new Chart(
          trace.port(),
          switch (trace.unit()) {
            case RATIO -> "Bit-error rate";
            case DBM -> "Optical power, dBm";
            default -> "Module temperature, C";
          },
          trace.series().entrySet().stream()
              .map(series -> line(trace, series.getKey(), series.getValue(), longestPause))
              .toList(),
          axis.ticks().mapToObj(tick -> new Mark(Math.round(y(tick)), label(tick))).toList(),
          times(),
          trace.swaps().stream()
              .filter(swap -> !swap.time().isBefore(from) && !swap.time().isAfter(to))
              .map(
                  swap ->
                      new Mark(
                          Math.round(x(swap.time())),
                          new Style(zone, false).time(swap.time()) + ": " + swap.message()))
              .toList());
    }

    private Line line(
        PortTrace trace, String signal, List<TracePoint> points, Duration longestPause) {
      StringBuilder mean = new StringBuilder();
      StringBuilder range = new StringBuilder();
      for (int i = 0; i < points.size(); i++) {
        TracePoint point = points.get(i);
        float left = x(point.first());
        float right = x(point.last());
        float level = y(point.mean());
        if (i == 0 || isGap(points.get(i - 1), point, longestPause)) {
          mean.append('M').append(pair(left, level));
        }
        mean.append('L').append(pair((left + right) / 2, level));
        if (i == points.size() - 1 || isGap(point, points.get(i + 1), longestPause)) {
          mean.append('L').append(pair(right, level));
        }
        if (point.count() > 1) {
          range.append(
              "M%sL%sL%sL%sZ"
                  .formatted(
                      pair(left, y(point.low())),
                      pair(right, y(point.low())),
                      pair(right, y(point.high())),
                      pair(left, y(point.high()))));
        }
      }
      return new Line(
          signal,
          mean.toString(),
          range.toString(),
          "%s to %s"
              .formatted(
                  Words.reading(points.stream().mapToDouble(TracePoint::low).min().orElseThrow()),
                  trace
                      .unit()
                      .of(points.stream().mapToDouble(TracePoint::high).max().orElseThrow())),
          trace.bounds().stream()
              .filter(bound -> bound.signal().equals(signal))
              .map(bound -> new Mark(Math.round(y(bound.value())), bound.words()))
              .toList());
    }

    private static boolean isGap(TracePoint earlier, TracePoint later, Duration longestPause) {
      return Duration.between(earlier.last(), later.first()).compareTo(longestPause) > 0;
    }

    /** Midnights, or every sixth hour of a short period. */
    private List<Mark> times() {
      long days = Duration.between(from, to).toDays();
      ZonedDateTime midnight = from.atZone(zone).truncatedTo(ChronoUnit.DAYS);
      return Stream.iterate(
              midnight,
              time -> !time.toInstant().isAfter(to),
              time -> days < 2 ? time.plusHours(6) : time.plusDays(days / MOST_TIMES + 1))
          .filter(time -> !time.toInstant().isBefore(from))
          .map(
              time ->
                  new Mark(
                      Math.round(x(time.toInstant())),
                      DateTimeFormatter.ofPattern(days < 2 ? "HH:mm" : "MMM d", Locale.ENGLISH)
                          .format(time)))
          .toList();
    }

    private String label(double tick) {
      return axis.logarithmic() && tick > 0
          ? "1e" + Math.round(Math.log10(tick))
          : Words.reading(tick);
    }

    private float x(Instant time) {
      float share =
          (float) Duration.between(from, time).toSeconds()
              / (float) Duration.between(from, to).toSeconds();
      return LEFT + (RIGHT - LEFT) * Math.min(1, share);
    }

    private float y(double value) {
      return (float) (BOTTOM - (BOTTOM - TOP) * axis.share(value));
    }

    private static String pair(float x, float y) {
      return Math.round(x * 10) / 10.0 + " " + Math.round(y * 10) / 10.0;
    }
  }
}
