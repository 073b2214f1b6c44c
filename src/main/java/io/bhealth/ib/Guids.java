package io.bhealth.ib;

import java.util.Locale;

/** The tools pad GUIDs in some places and not in others. */
final class Guids {
  private Guids() {}

  /** {@code 0x} and 16 lower-case digits, from up to 16 bare ones. */
  static String of(String digits) {
    return "0x" + "0".repeat(16 - digits.length()) + digits.toLowerCase(Locale.ROOT);
  }
}
