package io.bhealth.report.text;

import io.bhealth.model.Internal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a status word means, so that terminals and pages colour it alike. */
@Internal
public enum Status {
  BAD(31),
  WARN(33),
  UNKNOWN(36),
  GOOD(32);

  final int ansiColour;

  Status(int ansiColour) {
    this.ansiColour = ansiColour;
  }

  /** Null for any other word. */
  public static @Nullable Status of(String word) {
    // What follows a comma only says which run is meant.
    return switch (word.toLowerCase(Locale.ROOT).replaceFirst(",.*", "")) {
      case "yes", "refused", "fail", "degraded", "errors", "close", "failed" -> BAD;
      case "possibly", "warn", "congested", "hold", "would-close" -> WARN;
      case "no", "ok", "clean", "open", "passed" -> GOOD;
      case "unknown",
          "incomplete",
          "idle",
          "no result",
          "not so far",
          "not yet known",
          "rebooted" ->
          UNKNOWN;
      case "not proven", "awaiting sweep" -> UNKNOWN;
      default -> null;
    };
  }
}
