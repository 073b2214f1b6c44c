package io.bhealth.notify;

import io.bhealth.model.Labels;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An event for PagerDuty's Events API v2. */
final class PagerDutyJson {
  private static final int LONGEST_KEY = 255;

  private PagerDutyJson() {}

  static Map<String, Object> write(Message message, String routingKey) {
    Map<String, Object> event = new LinkedHashMap<>();
    event.put("routing_key", routingKey);
    event.put("event_action", message.resolves() ? "resolve" : "trigger");
    event.put(
        "dedup_key", message.key().length() <= LONGEST_KEY ? message.key() : message.keyDigest());
    if (!message.resolves()) {
      event.put(
          "payload",
          Map.of(
              "summary", message.summary(),
              "source", Objects.requireNonNullElse(message.host(), "bhealth"),
              "severity", Labels.of(message.severity()),
              "timestamp", message.time(),
              "custom_details", Map.of("details", message.details())));
      event.put("client", "bhealth");
      if (message.link() != null) {
        event.put("links", List.of(Map.of("href", message.link(), "text", "Open in bhealth")));
      }
    }
    return event;
  }
}
