package io.bhealth.config;

import io.bhealth.model.NotifyConfig;
import java.util.ArrayList;
import java.util.List;

/** The keys under {@code notify}. */
final class NotifySection {
  private NotifySection() {}

  static NotifyConfig read(Section notify) {
    return new NotifyConfig(
        command(notify.get("command")), notify.get("timeout").duration("10s", "100ms", "10m"));
  }

  static List<String> command(Value value) {
    List<String> command = new ArrayList<>();
    for (Value item : value.items()) {
      String word = command.isEmpty() ? item.text("a program") : item.verbatim("an argument");
      if (word == null) {
        continue;
      }
      if (!value.isList() && word.contains(" ")) {
        item.expected("a list, as no shell splits it: [program, argument, ...]");
      }
      command.add(command.isEmpty() && word.contains("/") ? item.path(".").toString() : word);
    }
    return List.copyOf(command);
  }
}
