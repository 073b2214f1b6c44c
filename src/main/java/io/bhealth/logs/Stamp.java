package io.bhealth.logs;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The time that starts a daemon's message, up to where LSF writes the year: {@code Jan 15
 * 21:46:34}. It is local time, with no zone.
 */
final class Stamp {
  private static final List<String> MONTHS =
      List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
  private static final Pattern FORM =
      Pattern.compile(
          "\uFEFF?("
              + String.join("|", MONTHS)
              + ") +(\\d{1,2}) (\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,9}))?(?= |\\z)");

  /** A line may read so much later than its file's last change: zones differ, and clocks too. */
  private static final Duration AHEAD = Duration.ofDays(2);

  /** The longest wait for a February 29. */
  private static final int YEARS_BACK = 8;

  private final MatchResult form;

  private Stamp(MatchResult form) {
    this.form = form;
  }

  static Optional<Stamp> starting(String line) {
    Matcher form = FORM.matcher(line);
    return form.lookingAt() ? Optional.of(new Stamp(form)) : Optional.empty();
  }

  int length() {
    return form.end();
  }

  /** Null if that year has no such time. */
  @Nullable Instant in(int year, ZoneId zone) {
    int nanos =
        form.group(6) == null ? 0 : Integer.parseInt((form.group(6) + "00000000").substring(0, 9));
    int month = MONTHS.indexOf(form.group(1)) + 1;
    try {
      return LocalDateTime.of(year, month, number(2), number(3), number(4), number(5), nanos)
          .atZone(zone)
          .toInstant();
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** In the latest year that puts it no later than the last change of its file. */
  @Nullable Instant before(Instant modified, ZoneId zone) {
    Instant limit = modified.plus(AHEAD);
    int latest = limit.atZone(zone).getYear();
    for (int year = latest; year >= latest - YEARS_BACK; year--) {
      Instant time = in(year, zone);
      if (time != null && !time.isAfter(limit)) {
        return time;
      }
    }
    return null;
  }

  private int number(int group) {
    return Integer.parseInt(form.group(group));
  }
}
