package io.bhealth.closing;

import io.bhealth.closing.ClosureSpan.Ending;
import io.bhealth.model.Internal;
import java.util.stream.Stream;

/** Why a host was opened. A stored decision has only its reason, which begins with these words. */
@Internal
public enum Opening {
  VERIFIED("verified under load for ", Ending.VERIFIED),
  INCIDENT_OVER("links are back after incident ", Ending.BY_ITSELF),
  LINKS_BACK("links as expected for ", Ending.BY_ITSELF),
  OVER_THE_SHARE("incident ", Ending.RELEASED),
  NAMESAKE("the fault was that of a second machine with its name", Ending.RELEASED),
  BY_A_PERSON("opened by ", Ending.BY_HAND),
  /** Of someone else's closure, and so the end of none of ours. */
  DESPITE_A_FAULT("opened by an administrator despite ", Ending.BY_HAND);

  static final String BY_SOME_ADMINISTRATOR = BY_A_PERSON.reason("an administrator");

  private final String words;
  private final Ending ending;

  Opening(String words, Ending ending) {
    this.words = words;
    this.ending = ending;
  }

  static Ending endingOf(String reason) {
    return Stream.of(values())
        .filter(one -> one.gave(reason))
        .findFirst()
        .orElse(BY_A_PERSON)
        .ending;
  }

  /** Any decision's reason, without the name and the words of a person who asked for it. */
  public static String impersonal(String reason) {
    return BY_A_PERSON.gave(reason) && !DESPITE_A_FAULT.gave(reason)
        ? BY_SOME_ADMINISTRATOR
        : reason;
  }

  String reason(String detail) {
    return words + detail;
  }

  boolean gave(String reason) {
    return reason.startsWith(words);
  }
}
