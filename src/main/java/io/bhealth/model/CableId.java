package io.bhealth.model;

/** What a cable or its module says of itself. Any part may be empty. */
@Internal
public record CableId(String vendor, String part, String serial) {
  private static final int LONGEST = 40;

  public CableId {
    vendor = cleaned(vendor);
    part = cleaned(part);
    serial = cleaned(serial);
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
