package io.bhealth.web;

import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.report.period.Period;
import io.bhealth.report.text.PeriodWords;
import io.bhealth.report.text.Style;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One figure over a period, a bar for each slice. Places across are percentages, so that the chart
 * fits any width.
 *
 * @param gaps where the figure is unknown, which must not look like 0
 */
@Internal
public record BarChart(
    String title,
    String summary,
    List<Level> levels,
    List<Bar> bars,
    List<Gap> gaps,
    List<Tick> ticks) {
  public static final int TOP = 14;
  public static final int BOTTOM = 144;

  private static final int MOST_TICKS = 5;
  private static final double LOWEST_TOP = 0.1;
  private static final double BAR_FILLS = 0.8;

  /** The share of the chart that a bar stands on at least, however little of its slice is known. */
  private static final double NARROWEST = 0.015;

  /** A gap narrower than this share has no room for its word. */
  private static final double WORDY_GAP = 0.2;

  /** The figure of a slice, in the part of it that is known; a null value if there is none. */
  record Reading(Period slice, Period known, @Nullable Double value) {}

  /** A line of the scale. */
  public record Level(int y, String words) {}

  /** The bar of a slice. */
  public record Bar(String x, String width, int height, String words) {}

  /** A stretch of the unknown. */
  public record Gap(String x, String width, String middle, String label) {}

  /** A label of the time axis. */
  public record Tick(String x, String words) {}

  static BarChart of(String what, Period period, List<Reading> readings, ZoneId zone) {
    Style style = new Style(zone, false);
    double most =
        readings.stream()
            .mapToDouble(one -> Objects.requireNonNullElse(one.value(), 0.0))
            .max()
            .orElse(0);
    double top = roundedUp(most == 0 ? 0 : Math.max(most, LOWEST_TOP));
    List<Bar> bars = new ArrayList<>();
    List<Period> unknown = new ArrayList<>();
    for (Reading reading : readings) {
      Double value = reading.value();
      Period known = reading.known();
      extend(unknown, reading.slice().from(), value == null ? reading.slice().to() : known.from());
      if (value != null && value > 0) {
        double width =
            Math.max(NARROWEST, across(period, known.to()) - across(period, known.from()));
        double left = Math.min(across(period, known.from()), 1 - width);
        bars.add(
            new Bar(
                percent(left + width * (1 - BAR_FILLS) / 2),
                percent(width * BAR_FILLS),
                (int) Math.max(1, Math.round(value / top * (BOTTOM - TOP))),
                style.span(known.from(), known.to()) + ": " + PeriodWords.number(value)));
      }
    }
    return new BarChart(
        what + ", " + step(period, readings),
        "The highest is " + PeriodWords.number(most) + ".",
        Stream.of(0.0, 0.5, 1.0)
            .map(share -> new Level(BOTTOM - (int) (share * (BOTTOM - TOP)), brief(share * top)))
            .toList(),
        bars,
        unknown.stream().map(stretch -> gap(period, stretch)).toList(),
        ticks(period, readings, zone));
  }

  /** The width of a bar in a table. */
  public static String share(double part, double whole) {
    return percent(whole == 0 ? 0 : part / whole);
  }

  private static void extend(List<Period> stretches, Instant from, Instant to) {
    if (from.isBefore(to)) {
      boolean goesOn =
          !stretches.isEmpty() && stretches.get(stretches.size() - 1).to().equals(from);
      stretches.add(new Period(goesOn ? stretches.remove(stretches.size() - 1).from() : from, to));
    }
  }

  private static Gap gap(Period period, Period stretch) {
    double left = across(period, stretch.from());
    double width = across(period, stretch.to()) - left;
    return new Gap(
        percent(left),
        percent(width),
        percent(left + width / 2),
        width < WORDY_GAP ? "?" : PeriodWords.UNKNOWN);
  }

  /**
   * A day's label stands under its bar, and any other at the start of its slice. The first slice is
   * seldom whole.
   */
  private static List<Tick> ticks(Period period, List<Reading> readings, ZoneId zone) {
    boolean byDays = step(period, readings).equals("by day");
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern(
                period.isByHours()
                    ? "HH:mm"
                    : period.length().toDays() > 365 ? "MMM uuuu" : "MMM d",
                Locale.US)
            .withZone(zone);
    List<Tick> ticks = new ArrayList<>();
    for (int at = Math.min(1, readings.size() - 1);
        at < readings.size();
        at += (readings.size() + MOST_TICKS - 1) / MOST_TICKS) {
      Period slice = readings.get(at).slice();
      Instant place = byDays ? slice.from().plus(slice.length().dividedBy(2)) : slice.from();
      ticks.add(new Tick(percent(across(period, place)), format.format(slice.from())));
    }
    return ticks;
  }

  private static String step(Period period, List<Reading> readings) {
    long days =
        Math.round(
            readings.stream().mapToDouble(one -> Period.hours(one.slice().length())).max().orElse(0)
                / 24);
    return period.isByHours()
        ? "by hour"
        : days <= 1 ? "by day" : days == 7 ? "by week" : "by " + days / 7 + " weeks";
  }

  /** To a figure whose half is round too. */
  private static double roundedUp(double value) {
    if (value <= 0) {
      return 1;
    }
    double power = Math.pow(10, Math.floor(Math.log10(value)));
    return DoubleStream.of(1, 2, 3, 4, 6, 8, 10)
        .map(times -> times * power)
        .filter(one -> one >= value)
        .min()
        .orElse(value);
  }

  private static String brief(double value) {
    return value >= 1e6
        ? Words.rounded(value / 1e6, 2) + "M"
        : value >= 1e4 ? Words.rounded(value / 1e3, 2) + "k" : PeriodWords.number(value);
  }

  private static double across(Period period, Instant time) {
    return (double) Duration.between(period.from(), time).toMillis()
        / (double) Math.max(1, period.length().toMillis());
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }
}
