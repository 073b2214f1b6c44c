package io.bhealth.web;

import io.bhealth.model.Labels;
import io.bhealth.report.HostGroup;
import io.bhealth.report.text.Status;

/** The colour and the shape that repeat a status word. The stylesheet has a class for each. */
public enum Tone {
  BAD,
  WARN,
  UNKNOWN,
  GOOD;

  /** A word that is not known to be good or bad is never shown as either. */
  public static Tone of(String word) {
    Status status = Status.of(word);
    return status == null ? UNKNOWN : valueOf(status.name());
  }

  public static Tone of(HostGroup group) {
    return switch (group) {
      case HELD, CLOSED, FAILING -> BAD;
      case WARNING -> WARN;
      case CLOSED_BY_OTHERS, UNAVAILABLE, SILENT, UNMEASURED, UNWATCHED -> UNKNOWN;
      case OK -> GOOD;
    };
  }

  public String css() {
    return Labels.of(this);
  }
}
