package io.bhealth.cli;

import io.bhealth.config.Times;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Supplier;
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
    String typed = text;
    return typed == null
        ? null
        : of("--since", () -> Times.parse(typed, clock, Times.Direction.BACK));
  }

  /** Any option's WHEN, with its mistake put down to the option. */
  static Instant of(String option, Supplier<Instant> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException e) {
      throw CommandFailure.usage(option + " " + e.getMessage());
    }
  }
}
