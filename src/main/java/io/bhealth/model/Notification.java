package io.bhealth.model;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thing that people are told.
 *
 * @param summary cut to one printable line
 * @param key the same for all that is said of one problem
 * @param resolves whether that problem is over
 * @param facts the fields of a decision's JSON, and any more
 */
@Internal
public record Notification(
    String summary,
    Urgency severity,
    @Nullable String link,
    String key,
    boolean resolves,
    Map<String, @Nullable Object> facts) {
  private static final int LONGEST_SUMMARY = 200;

  public Notification {
    summary = line(summary, LONGEST_SUMMARY);
  }

  /** The fields that every notification has, for one that is no single host's decision. */
  public static Map<String, @Nullable Object> facts(Instant time, String action, String reason) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Instant.ofEpochSecond(time.getEpochSecond()).toString());
    json.put("host", null);
    json.put("action", action);
    json.put("reason", reason);
    json.put("jobs", List.of());
    json.put("findings", List.of());
    json.put("switch", null);
    json.put("switch_guid", null);
    return json;
  }

  /** Anyone's text as one printable line of at most so many characters. */
  public static String line(String text, int longest) {
    String line = Words.printable(text);
    return line.codePointCount(0, line.length()) <= longest
        ? line
        : line.substring(0, line.offsetByCodePoints(0, longest - 3)) + "...";
  }

  /**
   * PagerDuty gets no good news that resolves nothing: a trigger would reopen what a person has
   * resolved.
   */
  public boolean isFor(Destination destination) {
    return destination != Destination.PAGERDUTY || resolves || severity != Urgency.INFO;
  }

  /** As it is stored, and given to the command and the webhook. */
  public Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json = new LinkedHashMap<>(facts);
    json.put("summary", summary);
    json.put("severity", Labels.of(severity));
    json.put("link", link);
    json.put("key", key);
    json.put("resolves", resolves);
    return json;
  }
}
