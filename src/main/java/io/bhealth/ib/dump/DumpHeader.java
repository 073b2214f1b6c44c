package io.bhealth.ib.dump;

import io.bhealth.ib.FabricException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The optional {@code #} lines that open a dump. The command is never kept: it can hold keys. */
final class DumpHeader {
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(running timestamp|file created at)\\s*:\\s*(\\d{4}-\\d\\d-\\d\\d) (\\d\\d:\\d\\d:\\d\\d)(?: \\S+)? ([+-]\\d\\d):?(\\d\\d)",
          Pattern.CASE_INSENSITIVE);

  private @Nullable Instant time;
  private boolean cleared;

  void read(String comment) {
    String lower = comment.toLowerCase(Locale.ROOT);
    cleared |= lower.contains("running command") && lower.contains("--clear_congestion_counters");
    Matcher stamp = TIMESTAMP.matcher(comment);
    if (time == null && stamp.find()) {
      String iso = stamp.group(2) + "T" + stamp.group(3) + stamp.group(4) + ":" + stamp.group(5);
      try {
        time = OffsetDateTime.parse(iso).toInstant();
      } catch (DateTimeException e) {
        throw new FabricException("the header's time is not a date: " + iso);
      }
    }
  }

  @Nullable Instant time() {
    return time;
  }

  boolean cleared() {
    return cleared;
  }
}
