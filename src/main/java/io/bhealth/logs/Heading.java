package io.bhealth.logs;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The start of a daemon's message. IBM's is {@code Jan 15 21:46:34 2025 30196:30196 3 10.1}, and
 * Lava's {@code Dec 29 03:22:40 1194 3 22}: the time, IBM's year, the pid, the level and a version.
 *
 * @param length how many characters of the line it takes
 * @param yearless whether the file's last heading that was understood had no year
 */
record Heading(
    @Nullable Instant time,
    @Nullable String level,
    @Nullable Long pid,
    int length,
    boolean yearless) {
  static final Heading NONE = new Heading(null, null, null, 0, false);

  private static final List<String> LEVELS =
      List.of("emergency", "alert", "critical", "error", "warning", "notice", "info", "debug");

  // Levels end at 10, so Lava's pid, level and version 22 cannot pass for a year, pid and level.
  private static final Pattern FIELDS =
      Pattern.compile(
          "(?: (?<year>\\d{4}))? +(?<pid>\\d{1,10})(?::\\d+)?"
              + "(?: +(?<level>10|\\d) +\\d\\S*(?: |\\z)| (?=Last message repeated))");
  private static final Pattern YEAR_ALONE = Pattern.compile(" (20\\d\\d)(?: |\\z)");
  private static final Pattern OTHER_STAMP =
      Pattern.compile("\uFEFF?\\[?\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d");

  /** Whether a line starts a message, be it in a form that is not understood. */
  static boolean starts(String line) {
    return Stamp.starting(line).isPresent() || OTHER_STAMP.matcher(line).lookingAt();
  }

  /** The heading of the file's next message. What cannot be read is null, and stays in the text. */
  Heading next(String line, Instant modified, ZoneId zone) {
    return Stamp.starting(line)
        .map(stamp -> next(line, stamp, modified, zone))
        .filter(heading -> heading.time != null)
        .orElseGet(this::unknown);
  }

  private Heading next(String line, Stamp stamp, Instant modified, ZoneId zone) {
    Matcher fields = FIELDS.matcher(line).region(stamp.length(), line.length());
    Matcher year = YEAR_ALONE.matcher(line).region(stamp.length(), line.length());
    boolean hasFields = fields.lookingAt();
    boolean oneNumber =
        !hasFields || (fields.group("year") == null && fields.group("level") == null);
    // Only the lines before it tell whether the 2025 of "2025 Last message repeated" is a pid.
    if (oneNumber && !yearless && year.lookingAt()) {
      return new Heading(
          stamp.in(Integer.parseInt(year.group(1)), zone), null, null, year.end(), false);
    }
    if (!hasFields) {
      return unknown();
    }
    boolean hasYear = fields.group("year") != null;
    Long writer = Long.valueOf(fields.group("pid"));
    return new Heading(
        hasYear
            ? stamp.in(Integer.parseInt(fields.group("year")), zone)
            : stamp.before(modified, zone),
        level(fields.group("level"), writer),
        writer,
        fields.end(),
        !hasYear);
  }

  /** A count of repeats has no level, and is about the last message of its own process. */
  private @Nullable String level(@Nullable String number, Long writer) {
    if (number == null) {
      return writer.equals(pid) ? level : null;
    }
    return LEVELS.get(Math.min(Integer.parseInt(number), LEVELS.size() - 1));
  }

  private Heading unknown() {
    return new Heading(null, null, null, 0, yearless);
  }
}
