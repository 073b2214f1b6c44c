package io.bhealth.report.text;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** How text looks to one reader: in their time zone, and with or without colour. */
public record Style(ZoneId zone, boolean colour) {
  private static final DateTimeFormatter DAY_AND_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static final int DAY = "2026-01-01 ".length();

  /** {@code 2026-01-01 09:00:00 +01:00}. */
  public String time(Instant time) {
    return local(time) + " " + offset(time);
  }

  /** {@code 2026-01-01 09:00:00 to 09:15:00 UTC}. */
  public String span(Instant from, Instant to) {
    if (!offset(from).equals(offset(to))) {
      return time(from) + " to " + time(to);
    }
    boolean sameDay = local(from).regionMatches(0, local(to), 0, DAY);
    return local(from) + " to " + time(to).substring(sameDay ? DAY : 0);
  }

  /** Colours a word for a status, and leaves any other as it is. Colour only repeats the word. */
  String paint(String word) {
    Status status = colour ? Status.of(word) : null;
    return status == null ? word : "\033[1;" + status.ansiColour + "m" + word + "\033[0m";
  }

  private String local(Instant time) {
    return DAY_AND_TIME.format(time.atZone(zone));
  }

  private String offset(Instant time) {
    ZoneOffset offset = zone.getRules().getOffset(time);
    return offset.equals(ZoneOffset.UTC) ? "UTC" : offset.getId();
  }
}
