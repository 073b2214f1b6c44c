package io.bhealth.cli;

import io.bhealth.config.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --since}: any time that {@link Times} reads. */
final class SinceOption {
  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "From then: 8h, '2 days ago', yesterday, 02:00, 2026-01-31 or 'Jan 31 09:00'.")
  @Nullable String text;

  @Nullable Instant resolve(Clock clock) {
    return text == null ? null : parse("--since", text, clock, clock.instant()::minus);
  }

  /** Any option's WHEN. {@code fromNow} says which way a duration counts. */
  static Instant parse(
      String option, String text, Clock clock, Function<Duration, Instant> fromNow) {
    boolean forward = fromNow.apply(Duration.ofDays(1)).isAfter(fromNow.apply(Duration.ZERO));
    try {
      return Times.parse(text, clock, forward ? Times.Direction.FORWARD : Times.Direction.BACK);
    } catch (IllegalArgumentException e) {
      throw CommandFailure.usage(option + " " + e.getMessage());
    }
  }
}
