package io.bhealth.cli;

import io.bhealth.config.Durations;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --since}: a duration back from now, or a date with an optional time and zone. */
final class SinceOption {
  private static final Pattern DATE =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[T ]([\\d:.]+) ?(Z|UTC|[+-][\\d:]+)?)?");

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description =
          "A duration (8h, 2d), or a local date and time (2026-01-31, '2026-01-31 09:00').")
  @Nullable String text;

  @Nullable Instant resolve(Clock clock) {
    return text == null ? null : parse("--since", text, clock, clock.instant()::minus);
  }

  /** Any option's WHEN. {@code fromNow} says which way a duration counts. */
  static Instant parse(
      String option, String text, Clock clock, Function<Duration, Instant> fromNow) {
    Matcher date = DATE.matcher(text.strip().toUpperCase(Locale.ROOT));
    try {
      if (!date.matches()) {
        return text.strip().equalsIgnoreCase("now")
            ? clock.instant()
            : fromNow.apply(Durations.parse(text));
      }
      if (date.group(2) == null) {
        return LocalDate.parse(date.group(1)).atStartOfDay(clock.getZone()).toInstant();
      }
      String local = date.group(1) + "T" + date.group(2);
      return date.group(3) == null
          ? LocalDateTime.parse(local).atZone(clock.getZone()).toInstant()
          : OffsetDateTime.parse(local + date.group(3).replace("UTC", "Z")).toInstant();
    } catch (IllegalArgumentException | DateTimeParseException e) {
      throw CommandFailure.usage(
          option
              + " '"
              + text
              + "' is neither a duration of up to 100 years, such as 8h or 2d, nor a time, such as"
              + " 2026-01-31 or '2026-01-31 09:00'");
    }
  }
}
