package io.bhealth.judge.suspects;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** Evidence is counted in UTC days. */
public final class Days {
  public static final long MILLIS = Duration.ofDays(1).toMillis();

  private Days() {}

  public static LocalDate of(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC);
  }
}
