package io.bhealth.lsf;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The times of LSF's events, which have no zone and mostly no year. */
final class EventTimes {
  private static final Pattern TIME =
      Pattern.compile("(\\w{3}) +(\\d{1,2}) (\\d\\d:\\d\\d(?::\\d\\d)?)");
  private static final DateTimeFormatter FORM =
      DateTimeFormatter.ofPattern("uuuu EEE MMM d HH:mm[:ss]", Locale.US);

  /** The calendar repeats within so many years, and the day of the week picks one that fits. */
  private static final int YEARS = 28;

  private static final int FIRST_YEAR = 2001;

  private EventTimes() {}

  /**
   * Empty unless the second is later, by less than a year. Summer time may put it off by an hour.
   */
  static Optional<Duration> between(String first, String second) {
    for (int year = FIRST_YEAR; year < FIRST_YEAR + YEARS; year++) {
      Optional<LocalDateTime> from = in(year, first);
      int same = year;
      Optional<Duration> length =
          from.flatMap(
                  start ->
                      in(same, second)
                          .filter(end -> !end.isBefore(start))
                          .or(() -> in(same + 1, second))
                          .map(end -> Duration.between(start, end)))
              .filter(time -> time.toDays() < 365);
      if (length.isPresent()) {
        return length.filter(time -> !time.isZero());
      }
    }
    return Optional.empty();
  }

  private static Optional<LocalDateTime> in(int year, String time) {
    Matcher parts = TIME.matcher(time);
    try {
      return (parts.find() && parts.start() > 0)
          ? Optional.of(
              LocalDateTime.parse(
                  String.join(
                      " ",
                      String.valueOf(year),
                      time.substring(0, 3),
                      parts.group(1),
                      parts.group(2),
                      parts.group(3)),
                  FORM))
          : Optional.empty();
    } catch (DateTimeParseException anotherYear) {
      return Optional.empty();
    }
  }
}
