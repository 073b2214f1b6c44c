package io.bhealth.config;

import io.bhealth.model.HostGlob;
import java.util.ArrayList;
import java.util.List;

/** Host patterns, in a list or between commas. One that could never match is a mistake. */
final class HostPatterns {
  private HostPatterns() {}

  static List<HostGlob> read(Value list) {
    List<HostGlob> globs = new ArrayList<>();
    for (Value item : list.items()) {
      String text = item.text("a host pattern, such as \"gpu*\"");
      for (String term : HostGlob.split(text == null ? "" : text)) {
        try {
          if (term.replace(", ", ",").contains(" ") || (term.contains("{") && term.contains(" "))) {
            item.expected("host patterns without blanks (write several as \"one,two\")");
          } else if (term.startsWith("~")) {
            item.expected(
                "the hosts that are meant: LSF's ~ does not work here (a group with mode: observe spares its hosts)");
          } else {
            globs.add(term.equalsIgnoreCase("all") ? HostGlob.ALL : HostGlob.of(term));
          }
        } catch (IllegalArgumentException e) {
          item.expected(
              "a host pattern made of *, ?, {a,b} and rising ranges such as [001-016,020]");
        }
      }
    }
    return List.copyOf(globs);
  }
}
