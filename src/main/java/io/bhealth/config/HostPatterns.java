package io.bhealth.config;

import io.bhealth.model.HostGlob;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A list of host patterns. One that could never match as its writer meant is a mistake. */
final class HostPatterns {
  private static final Pattern NUMBER_RANGE = Pattern.compile("\\[(\\d{2,}-\\d+|\\d+-\\d{2,})]");

  private HostPatterns() {}

  static List<HostGlob> read(Value list) {
    List<HostGlob> globs = new ArrayList<>();
    for (Value item : list.items()) {
      String text = item.text("a host pattern, such as \"gpu*\"");
      if (text == null) {
        continue;
      }
      if (text.contains(" ") || (text.contains(",") && !text.contains("{"))) {
        item.expected("one host pattern (write several as [one, two])");
      } else if (NUMBER_RANGE.matcher(text).find()) {
        item.expected("a pattern in which [ ] is one character, such as \"n{0[1-9],1[0-6]}\"");
      } else {
        try {
          globs.add(new HostGlob(text));
        } catch (IllegalArgumentException e) {
          item.expected("a host pattern made of *, ?, [0-4] and {a,b}");
        }
      }
    }
    return List.copyOf(globs);
  }
}
