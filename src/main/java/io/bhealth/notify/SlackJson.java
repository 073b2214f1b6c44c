package io.bhealth.notify;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A message for an incoming webhook of Slack's, with its markup off. */
final class SlackJson {
  private SlackJson() {}

  static Map<String, Object> write(Message message) {
    List<String> lines = new ArrayList<>(List.of(message.headline()));
    lines.addAll(message.details());
    if (message.link() != null) {
      lines.add(message.link());
    }
    return Map.of(
        "text", escaped(String.join("\n", lines)), "mrkdwn", false, "unfurl_links", false);
  }

  /** These three make mentions and disguised links, even with the markup off. */
  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
