package io.bhealth.lsf;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Host lists such as {@code 16*n01:n02:n02}. */
final class Slots {
  private static final Pattern ENTRY = Pattern.compile("(?:(\\d{1,6})\\*)?([^\\s:<>]+)");

  private Slots() {}

  /** The slots on each host, in order. Colons, blanks and angle brackets all separate entries. */
  static Map<String, Integer> parse(String list) {
    Map<String, Integer> slots = new LinkedHashMap<>();
    Matcher entry = ENTRY.matcher(list);
    while (entry.find()) {
      slots.merge(
          entry.group(2),
          entry.group(1) == null ? 1 : Integer.parseInt(entry.group(1)),
          Integer::sum);
    }
    slots.remove("-");
    return Collections.unmodifiableMap(slots);
  }

  /** None while the job waits, whatever LSF still shows of an earlier dispatch. */
  static Map<String, Integer> of(String status, String list) {
    return status.equals("PEND") || status.equals("PSUSP") ? Map.of() : parse(list);
  }
}
