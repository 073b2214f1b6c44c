package io.bhealth.config;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 500ms}, {@code 5s}, {@code 1h30m}, {@code 2d}. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\G(\\d{1,12}(?:\\.\\d{1,9})?) *([a-z]+) *");
  private static final long DAY_MILLIS = 86_400_000;
  private static final long MOST_MILLIS = 36_500 * DAY_MILLIS;

  private Durations() {}

  /**
   * Reads numbers with their units, in any letter case.
   *
   * @throws IllegalArgumentException if the text is anything else, or over 100 years
   */
  public static Duration parse(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    Matcher part = PART.matcher(plain);
    double millis = 0;
    int end = 0;
    while (part.find()) {
      millis += Double.parseDouble(part.group(1)) * millisIn(part.group(2), text);
      end = part.end();
    }
    if (end == 0 || end != plain.length()) {
      throw notADuration(text);
    }
    if (millis > MOST_MILLIS) {
      throw new IllegalArgumentException("'" + text + "' is over the limit of 100 years");
    }
    return Duration.ofMillis(Math.round(millis));
  }

  private static double millisIn(String unit, String text) {
    return switch (unit) {
      case "ms" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> 1000;
      case "m", "min", "mins", "minute", "minutes" -> 60_000;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> (double) DAY_MILLIS;
      case "w", "week", "weeks" -> 7.0 * DAY_MILLIS;
      default -> throw notADuration(text);
    };
  }

  private static IllegalArgumentException notADuration(String text) {
    return new IllegalArgumentException(
        "'" + text + "' is not a duration; write one such as 30s, 10m, 1h30m or 2d");
  }
}
