package io.bhealth.config;

import io.bhealth.judge.Span;
import io.bhealth.model.Internal;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The times that someone gave as since and until. Each is null if it was left out. */
@Internal
public record TimeRange(@Nullable Instant since, @Nullable Instant until) {
  /** The start, or else so long before the end. */
  public Instant start(Duration usual, Instant now) {
    return since != null ? since : end(now).minus(usual);
  }

  /** The start, or else one before all that is stored. */
  public Instant start() {
    return Objects.requireNonNullElse(since, Instant.EPOCH);
  }

  /** The end, or else one after all that is stored: hosts' clocks may be ahead. */
  public Instant end() {
    return Objects.requireNonNullElse(until, Span.OPEN);
  }

  /** The end, but no later than now. */
  public Instant end(Instant now) {
    return end().isBefore(now) ? end() : now;
  }

  /** What is wrong with the end, in words that follow the name of its option or field. */
  public Optional<String> mistake(Function<Instant, String> style) {
    return since == null || end().isAfter(since)
        ? Optional.empty()
        : Optional.of(
            "must be after the start, " + style.apply(since) + ", but is " + style.apply(end()));
  }
}
