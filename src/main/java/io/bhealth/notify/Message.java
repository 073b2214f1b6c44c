package io.bhealth.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Labels;
import io.bhealth.model.Notification;
import io.bhealth.model.Urgency;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored notification, as people read it.
 *
 * @param details a few printable lines: the hosts, the evidence and the jobs
 */
record Message(
    String summary,
    Urgency severity,
    @Nullable String link,
    String key,
    boolean resolves,
    String time,
    @Nullable String host,
    List<String> details) {
  private static final int MOST_LINES = 10;

  /** At four bytes a character, it still fits a line of mail. */
  private static final int LONGEST_LINE = 240;

  static Message read(String body) {
    Fields json = Json.read(body.getBytes(UTF_8));
    return new Message(
        json.text("summary"),
        json.label("severity", Urgency.class),
        json.textOrNull("link"),
        json.text("key"),
        json.flag("resolves"),
        json.text("time"),
        json.textOrNull("host"),
        details(json));
  }

  /** {@code [critical] ...} or {@code [resolved] ...}. */
  String headline() {
    return "[" + (resolves ? "resolved" : Labels.of(severity)) + "] " + summary;
  }

  /** The key in 64 ASCII characters, whatever it holds. */
  String keyDigest() {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> details(Fields json) {
    List<String> all =
        json.list(
            "decisions",
            one -> one.text("host") + " " + one.text("action") + ": " + one.text("reason"));
    if (all.isEmpty()) {
      all =
          json.list("findings", FindingJson::read).stream()
              .map(finding -> finding.place() + ": " + finding.message())
              .toList();
    }
    List<String> lines = new ArrayList<>(all.subList(0, Math.min(all.size(), MOST_LINES)));
    if (all.size() > MOST_LINES) {
      lines.add("and " + (all.size() - MOST_LINES) + " more");
    }
    addHosts(lines, "Closed: ", json.texts("closed"));
    addHosts(lines, "Open, and still failing: ", json.texts("failing_open"));
    if (!json.text("summary").contains(json.text("reason"))) {
      lines.add(0, json.text("reason"));
    }
    if (!json.texts("jobs").isEmpty()) {
      lines.add("Jobs: " + String.join(" ", json.texts("jobs")));
    }
    return lines.stream().map(line -> Notification.line(line, LONGEST_LINE)).toList();
  }

  private static void addHosts(List<String> lines, String title, List<String> hosts) {
    if (!hosts.isEmpty()) {
      lines.add(0, title + String.join(", ", hosts));
    }
  }
}
