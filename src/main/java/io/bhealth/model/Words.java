package io.bhealth.model;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Figures as reports and messages write them. */
public final class Words {
  private static final String[] BYTE_UNITS = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};

  private Words() {}

  /** {@code 400} or {@code 2.5}. */
  public static String number(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  /** {@code 45 s}, {@code 15 min}, {@code 2 h 5 min} or {@code 3 d 4 h}. */
  public static String duration(Duration length) {
    if (length.toSeconds() < 120) {
      return length.toSeconds() + " s";
    }
    if (length.toHours() < 1) {
      return length.toMinutes() + " min";
    }
    if (length.toHours() < 48) {
      return length.toHours()
          + " h"
          + (length.toMinutesPart() == 0 ? "" : " " + length.toMinutesPart() + " min");
    }
    return length.toDays()
        + " d"
        + (length.toHoursPart() == 0 ? "" : " " + length.toHoursPart() + " h");
  }

  /** {@code 1.25 TB}, in powers of 1,000. */
  public static String bytes(long bytes) {
    double scaled = (double) bytes;
    int unit = 0;
    while (scaled >= 999.5) {
      scaled /= 1000;
      unit++;
    }
    return rounded(scaled, 3) + " " + BYTE_UNITS[unit];
  }

  /** {@code at 42% load}, {@code on an idle link} or {@code at unknown load}. */
  public static String load(@Nullable Double share) {
    if (share == null) {
      return "at unknown load";
    }
    return Traffic.isIdle(share) ? "on an idle link" : "at " + percent(share) + " load";
  }

  public static String percent(double share) {
    return rounded(share * 100, 2) + "%";
  }

  public static String rounded(double value, int significantDigits) {
    return BigDecimal.valueOf(value)
        .round(new MathContext(significantDigits))
        .stripTrailingZeros()
        .toPlainString();
  }

  /** {@code 1 host} or {@code 4 hosts}. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** Replaces what a terminal or a log would obey: control and direction characters. */
  public static String printable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
      }
    }
    return text;
  }

  /** A measurement: {@code 62}, {@code -9.914} or {@code 5.6e-10}. */
  @Internal
  public static String reading(double value) {
    boolean tiny = value != 0 && Math.abs(value) < 0.001;
    BigDecimal rounded =
        BigDecimal.valueOf(value).round(new MathContext(tiny ? 2 : 4)).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    return tiny
        ? rounded.movePointLeft(exponent).toPlainString() + "e" + exponent
        : rounded.toPlainString();
  }
}
