package io.bhealth.answers;

import java.util.List;

/** What the first words of a report tell a user. */
enum Answer {
  YES("Yes"),
  YES_EARLIER("Yes, earlier"),
  POSSIBLY("Possibly"),
  NO("No"),
  NO_RESULT("No result"),
  UNKNOWN("Unknown");

  private static final List<String> UNDECIDED =
      List.of("Unknown", "Not yet known", "Rebooted", "Refused");

  final String heading;

  Answer(String heading) {
    this.heading = heading;
  }

  static Answer of(String sentence) {
    if (UNDECIDED.stream().anyMatch(sentence::startsWith)) {
      return UNKNOWN;
    } else if (sentence.startsWith("Yes")) {
      return sentence.startsWith("Yes, in an earlier run") ? YES_EARLIER : YES;
    } else if (sentence.startsWith("No")) {
      return sentence.startsWith("No result") ? NO_RESULT : NO;
    } else if (sentence.startsWith("Possibly")) {
      return POSSIBLY;
    }
    throw new IllegalArgumentException("an answer that cannot be scored: " + sentence);
  }

  boolean isYes() {
    return this == YES || this == YES_EARLIER;
  }

  boolean isNo() {
    return this == NO || this == NO_RESULT;
  }
}
