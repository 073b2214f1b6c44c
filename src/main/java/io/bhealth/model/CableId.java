package io.bhealth.model;

import java.util.Locale;

/** What a cable or its module says of itself. Any part may be empty. */
@Internal
public record CableId(String vendor, String part, String serial) {
  private static final int LONGEST = 40;

  public CableId {
    vendor = cleaned(vendor);
    part = cleaned(part);
    serial = cleaned(serial);
  }

  /** False for a serial number that cheap or unprogrammed modules share. */
  public boolean isUnique() {
    String plain = serial.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    return plain.length() >= 4
        && !plain.matches(
            "(sn)?((.)\\3*|0*1234(5|56|567|5678|56789|567890)?(abc\\w*)?)|none|null|unknown|default\\w*|not(specified|available|applicable)|serial(number|no)?");
  }

  /** {@code Mellanox MCP1650-H002E26, serial MT2049VS01234}. */
  @Override
  public String toString() {
    return ((vendor + " " + part).strip() + ", serial " + (serial.isEmpty() ? "unknown" : serial))
        .replaceFirst("^, ", "");
  }

  private static String cleaned(String text) {
    return Words.printable(text.substring(0, Math.min(text.length(), LONGEST))).strip();
  }
}
