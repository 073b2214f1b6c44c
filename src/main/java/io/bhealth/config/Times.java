package io.bhealth.config;

import static java.time.temporal.TemporalAdjusters.next;
import static java.time.temporal.TemporalAdjusters.nextOrSame;
import static java.time.temporal.TemporalAdjusters.previous;
import static java.time.temporal.TemporalAdjusters.previousOrSame;

import io.bhealth.model.Internal;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.TextStyle;
import java.time.temporal.TemporalAdjuster;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Times as people and LSF write them, in any letter case. They are in the clock's zone unless they
 * name another, and a day without a time is the midnight at its start.
 */
@Internal
public final class Times {
  /** Where a bare duration leads, and where a time without its day or year is looked for. */
  public enum Direction {
    BACK(-1),
    FORWARD(1);

    private final int sign;

    Direction(int sign) {
      this.sign = sign;
    }
  }

  private static final String TIME = "(?<time>\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)";
  private static final Pattern TIME_OF_DAY = Pattern.compile(TIME);
  private static final Pattern HALF_DAY =
      Pattern.compile("(?<![\\d:])(1[0-2]|0?[1-9])(:\\d\\d)? ?([ap])m\\b");
  private static final Pattern ISO =
      Pattern.compile(
          "(?<date>\\d{4}-\\d\\d-\\d\\d)(?:[t ]" + TIME + " ?(?<zone>z|utc|[+-][\\d:]+)?)?");
  private static final Pattern NAMED_DAY =
      Pattern.compile("(?:(?<which>last|next) )?(?<day>[a-z]+)(?: (?:at )?" + TIME + ")?");

  /** bjobs may add a letter for an estimate or a limit, and bhist ends with a colon. */
  private static final Pattern PRINTED =
      Pattern.compile(
          "(?:(?<weekday>[a-z]+) )?(?<month>[a-z]+) (?<day>\\d\\d?)(?: "
              + TIME
              + ")?(?: (?<year>\\d{4}))?(?::| [elxa])?");

  /** What bhist's -C and -T take. */
  private static final Pattern SLASHED =
      Pattern.compile(
          "(?:(?<year>\\d{4})/)?(?<month>\\d\\d?)/(?<day>\\d\\d?)"
              + "(?:[/ ](?<time>\\d\\d?:(?:\\d\\d?(?::\\d\\d)?)?))?");

  private static final Pattern DAYS_BEFORE = Pattern.compile("\\.-(\\d{1,4})");
  private static final Pattern MONTHS = Pattern.compile("(\\d{1,3}) ?months?");

  /** The longest wait for a 29 February. */
  private static final int MOST_YEARS = 8;

  private final String typed;
  private final ZonedDateTime now;
  private final Direction direction;

  private Times(String typed, ZonedDateTime now, Direction direction) {
    this.typed = typed;
    this.now = now;
    this.direction = direction;
  }

  /**
   * The moment that the text names.
   *
   * @throws IllegalArgumentException with a sentence that begins with the quoted text, and so can
   *     follow the name of an option or a field
   */
  public static Instant parse(String text, Clock clock, Direction direction) {
    return new Times(text, ZonedDateTime.now(clock), direction).read(plain(text)).toInstant();
  }

  /** The same for the end of a period. After a start with a time of day, 17:00 is the next such. */
  public static Instant parseEnd(
      String text, @Nullable String start, Clock clock, Direction direction) {
    return start != null
            && (direction == Direction.FORWARD || start.contains(":"))
            && TIME_OF_DAY.matcher(plain(text)).matches()
        ? parse(
            text, Clock.fixed(parse(start, clock, direction), clock.getZone()), Direction.FORWARD)
        : parse(text, clock, direction);
  }

  private static String plain(String text) {
    return HALF_DAY
        .matcher(text.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " "))
        .replaceAll(
            time ->
                (number(time.group(1)) % 12 + (time.group(3).equals("p") ? 12 : 0))
                    + Objects.toString(time.group(2), ":00"));
  }

  private ZonedDateTime read(String text) {
    if (text.equals("now") || text.equals(".")) {
      return now;
    }
    if (text.matches("[\\d/:.-]*,[\\d/:.-]*") && text.contains("/")) {
      throw mistake("is a period; give its start as since and its end as until");
    }
    return in(text, ISO, this::iso)
        .or(() -> in(text, TIME_OF_DAY, this::timeOfDay))
        .or(() -> in(text, NAMED_DAY, this::namedDay))
        .or(() -> in(text, PRINTED, this::printed))
        .or(() -> in(text, SLASHED, form -> dated(form, number(form.group("month")))))
        .or(() -> in(text, DAYS_BEFORE, form -> now.minusDays(number(form.group(1)))))
        .orElseGet(() -> relative(text));
  }

  private static Optional<ZonedDateTime> in(
      String text, Pattern form, Function<Matcher, @Nullable ZonedDateTime> reader) {
    return Optional.of(form.matcher(text)).filter(Matcher::matches).map(reader);
  }

  private ZonedDateTime iso(Matcher form) {
    String zone = form.group("zone");
    try {
      return LocalDate.parse(form.group("date"))
          .atTime(time(form))
          .atZone(zone == null ? now.getZone() : ZoneId.of(zone.toUpperCase(Locale.ROOT)));
    } catch (DateTimeException e) {
      throw impossible(zone == null ? "there is no such day" : "there is no such day or zone");
    }
  }

  private ZonedDateTime timeOfDay(Matcher form) {
    ZonedDateTime today = at(now.toLocalDate(), form);
    boolean wrongSide = direction == Direction.BACK ? today.isAfter(now) : today.isBefore(now);
    return wrongSide ? at(now.toLocalDate().plusDays(direction.sign), form) : today;
  }

  private @Nullable ZonedDateTime namedDay(Matcher form) {
    LocalDate today = now.toLocalDate();
    String which = form.group("which");
    DayOfWeek weekday = named(DayOfWeek.values(), form.group("day"));
    if (weekday != null) {
      TemporalAdjuster step;
      if (which == null) {
        step = direction == Direction.BACK ? previousOrSame(weekday) : nextOrSame(weekday);
      } else {
        step = which.equals("last") ? previous(weekday) : next(weekday);
      }
      return at(today.with(step), form);
    }
    int index = List.of("yesterday", "today", "tomorrow").indexOf(form.group("day"));
    return index < 0 || which != null ? null : at(today.plusDays(index - 1L), form);
  }

  private @Nullable ZonedDateTime printed(Matcher form) {
    Month month = named(Month.values(), form.group("month"));
    if (month == null) {
      return null;
    }
    ZonedDateTime time = dated(form, month.getValue());
    String weekday = form.group("weekday");
    if (weekday != null && named(DayOfWeek.values(), weekday) != time.getDayOfWeek()) {
      String actual = time.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH);
      throw impossible(time.toLocalDate() + " is a " + actual);
    }
    return time;
  }

  private ZonedDateTime dated(Matcher form, int month) {
    int day = number(form.group("day"));
    String year = form.group("year");
    try {
      return at(
          year == null ? nearest(MonthDay.of(month, day)) : LocalDate.of(number(year), month, day),
          form);
    } catch (DateTimeException e) {
      throw impossible(month > 12 ? "the month comes before the day" : "there is no such day");
    }
  }

  /** With a day's grace, so that tomorrow's date as an end does not mean last year's. */
  private LocalDate nearest(MonthDay day) {
    LocalDate edge = now.toLocalDate().minusDays(direction.sign);
    LocalDate found =
        IntStream.rangeClosed(0, MOST_YEARS)
            .map(years -> edge.getYear() + years * direction.sign)
            .filter(day::isValidYear)
            .mapToObj(day::atYear)
            .filter(
                date -> direction == Direction.BACK ? !date.isAfter(edge) : !date.isBefore(edge))
            .findFirst()
            .orElseThrow();
    // Looking ahead, a date that has just passed is a slip, and would exempt hosts for a year.
    if (found.isAfter(edge.plusMonths(6))) {
      throw mistake(
          "would be " + found + ", over half a year from now; if that is meant, give the year");
    }
    return found;
  }

  private ZonedDateTime relative(String text) {
    if (text.endsWith(" ago")) {
      return shifted(text.substring(0, text.length() - " ago".length()), Direction.BACK);
    }
    return text.startsWith("in ")
        ? shifted(text.substring("in ".length()), Direction.FORWARD)
        : shifted(text, direction);
  }

  private ZonedDateTime shifted(String length, Direction way) {
    String counted =
        length.replaceFirst(way == Direction.BACK ? "^(an?|last) " : "^(an?|next) ", "1 ");
    Matcher months = MONTHS.matcher(counted);
    if (months.matches()) {
      return now.plusMonths((long) way.sign * number(months.group(1)));
    }
    try {
      return now.plus(Durations.parse(counted).multipliedBy(way.sign));
    } catch (IllegalArgumentException e) {
      throw mistake(
          "is neither a duration of up to 100 years, such as 8h or 2d, nor a time, such as 02:00, "
              + (direction == Direction.BACK ? "yesterday" : "tomorrow")
              + ", 2026-01-31 or 'Jan 31 09:00'");
    }
  }

  private ZonedDateTime at(LocalDate day, Matcher form) {
    return day.atTime(time(form)).atZone(now.getZone());
  }

  private LocalTime time(Matcher form) {
    String time = form.group("time");
    if (time == null) {
      return LocalTime.MIDNIGHT;
    }
    String padded = time.replaceFirst(":$", ":00").replaceAll("(?<![\\d.])\\d(?!\\d)", "0$0");
    try {
      return LocalTime.parse(padded);
    } catch (DateTimeException e) {
      throw impossible("a day runs from 00:00 to 23:59");
    }
  }

  /** By three or more of its first letters. */
  private static <E extends Enum<E>> @Nullable E named(E[] all, String word) {
    String start = word.toUpperCase(Locale.ROOT);
    return Stream.of(all)
        .filter(each -> start.length() >= 3 && each.name().startsWith(start))
        .findFirst()
        .orElse(null);
  }

  private static int number(String digits) {
    return Integer.parseInt(digits);
  }

  private IllegalArgumentException impossible(String why) {
    return mistake("is neither a duration nor a possible time: " + why);
  }

  private IllegalArgumentException mistake(String what) {
    return new IllegalArgumentException("'" + typed + "' " + what);
  }
}
