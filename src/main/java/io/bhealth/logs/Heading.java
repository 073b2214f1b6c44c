package io.bhealth.logs;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The start of a daemon's message: {@code Jan 15 21:46:34 2025 30196:30196 3 10.1}.
 *
 * @param length how many characters of the line it takes
 */
record Heading(@Nullable Instant time, @Nullable String level, @Nullable Long pid, int length) {
  static final Heading NONE = new Heading(null, null, null, 0);

  private static final List<String> MONTHS =
      List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
  private static final List<String> LEVELS =
      List.of("emergency", "alert", "critical", "error", "warning", "notice", "info", "debug");
  private static final Pattern FORM =
      Pattern.compile(
          "\uFEFF?("
              + String.join("|", MONTHS)
              + ") +(\\d{1,2}) (\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,9}))? (\\d{4})"
              + "(?: +(\\d{1,10})(?::\\d+)? +(\\d{1,2}) +\\S+)?(?: |\\z)");

  /** LSF writes local time, with no zone. */
  static Optional<Heading> parse(String line, ZoneId zone) {
    Matcher form = FORM.matcher(line);
    if (!form.lookingAt()) {
      return Optional.empty();
    }
    if (form.group(8) == null) {
      return Optional.of(new Heading(time(form, zone), null, null, form.end()));
    }
    String level = LEVELS.get(Math.min(number(form, 9), LEVELS.size() - 1));
    return Optional.of(
        new Heading(time(form, zone), level, Long.valueOf(form.group(8)), form.end()));
  }

  private static @Nullable Instant time(Matcher form, ZoneId zone) {
    int nanos =
        form.group(6) == null ? 0 : Integer.parseInt((form.group(6) + "00000000").substring(0, 9));
    try {
      return LocalDateTime.of(
              number(form, 7),
              MONTHS.indexOf(form.group(1)) + 1,
              number(form, 2),
              number(form, 3),
              number(form, 4),
              number(form, 5),
              nanos)
          .atZone(zone)
          .toInstant();
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static int number(Matcher form, int group) {
    return Integer.parseInt(form.group(group));
  }
}
