package io.bhealth.cli;

import io.bhealth.config.TimeRange;
import io.bhealth.config.Times;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code --since} and {@code --until}. */
final class RangeOptions {
  @Mixin SinceOption since = new SinceOption();

  @Option(
      names = "--until",
      paramLabel = "WHEN",
      description = "Up to then, written as for --since. A day means its start, at 00:00.")
  @Nullable String until;

  TimeRange resolve(Invocation invocation) {
    Clock now = Clock.fixed(invocation.clock().instant(), invocation.clock().getZone());
    String end = until;
    TimeRange range =
        new TimeRange(
            since.resolve(now),
            end == null
                ? null
                : SinceOption.of(
                    "--until", () -> Times.parseEnd(end, since.text, now, Times.Direction.BACK)));
    Optional<String> mistake = range.mistake(invocation.style()::time);
    if (mistake.isPresent()) {
      throw CommandFailure.usage("--until " + mistake.get());
    }
    return range;
  }
}
