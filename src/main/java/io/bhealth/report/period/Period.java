package io.bhealth.report.period;

import io.bhealth.config.TimeRange;
import io.bhealth.model.Internal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** From one time up to, and without, another. */
@Internal
public record Period(Instant from, Instant to) {
  private static final Duration USUAL = Duration.ofDays(7);
  private static final Duration LONGEST_BY_HOURS = Duration.ofDays(2).plusMinutes(1);
  private static final int MOST_SLICES = 62;

  /**
   * What someone asks for: by default, the week up to its end. It ends now at the latest.
   *
   * @return empty unless it begins before it ends
   */
  public static Optional<Period> asked(TimeRange range, Instant now) {
    Instant from = range.start(USUAL, now);
    Instant to = range.end(now);
    return from.isBefore(to) ? Optional.of(new Period(from, to)) : Optional.empty();
  }

  public static double hours(Duration length) {
    return (double) length.toMillis() / Duration.ofHours(1).toMillis();
  }

  public Duration length() {
    return Duration.between(from, to);
  }

  public boolean isByHours() {
    return length().compareTo(LONGEST_BY_HOURS) <= 0;
  }

  /** As long, and ending where this begins. */
  Period before() {
    return new Period(from.minus(length()), from);
  }

  /** What is left of it from some time on, if anything. */
  @Nullable Period since(Instant time) {
    return !time.isBefore(to) ? null : new Period(time.isAfter(from) ? time : from, to);
  }

  /** Whether something lay in it. A null start is long ago, and a null end has not come. */
  boolean meets(@Nullable Instant start, @Nullable Instant end) {
    return (start == null || start.isBefore(to))
        && (end == null || end.isAfter(from) || (start != null && !start.isBefore(from)));
  }

  /** How many hours of it lay in this period. */
  double hoursOf(@Nullable Instant start, @Nullable Instant end) {
    long first =
        Math.max(from.toEpochMilli(), start == null ? Long.MIN_VALUE : start.toEpochMilli());
    long last = Math.min(to.toEpochMilli(), end == null ? Long.MAX_VALUE : end.toEpochMilli());
    return hours(Duration.ofMillis(Math.max(0, last - first)));
  }

  /** Cut at the zone's full hours or midnights, into few enough for a chart. */
  List<Period> slices(ZoneId zone) {
    ChronoUnit unit = isByHours() ? ChronoUnit.HOURS : ChronoUnit.DAYS;
    long days = length().toDays();
    long step = days <= MOST_SLICES ? 1 : 7 * (1 + days / (7 * MOST_SLICES));
    List<Period> slices = new ArrayList<>();
    ZonedDateTime origin = from.atZone(zone).truncatedTo(unit);
    for (Instant start = from; start.isBefore(to); ) {
      Instant cut = origin.plus(step * (slices.size() + 1), unit).toInstant();
      slices.add(new Period(start, cut.isBefore(to) ? cut : to));
      start = cut;
    }
    return slices;
  }
}
