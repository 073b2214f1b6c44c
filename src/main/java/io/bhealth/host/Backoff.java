package io.bhealth.host;

import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Which poller answered last, and how long to leave them all alone after none did. It is a file, so
 * that one hook's wait spares the next.
 *
 * @param problem why the last try failed; empty if it did not
 */
record Backoff(String url, int failures, Instant until, String problem) {
  static final Duration LONGEST = Duration.ofSeconds(30);

  /** A poller that has too much to do is helped least by quick retries. */
  private static final int WHEN_OVERLOADED = 4;

  static final Backoff NONE = new Backoff("", 0, Instant.EPOCH, "");

  static Backoff read(Path file) {
    try {
      Fields json = Json.read(Files.readAllBytes(file));
      return new Backoff(
          json.text("url"), json.integer("failures"), json.time("until_ms"), json.text("problem"));
    } catch (IOException | IllegalArgumentException none) {
      return NONE;
    }
  }

  static Backoff answeredBy(String url) {
    return new Backoff(url, 0, Instant.EPOCH, "");
  }

  /** Up to twice as long as the last time. By chance, so that hosts do not come back together. */
  Backoff after(String failure, boolean overloaded, Instant now, RandomGenerator random) {
    int steps = overloaded ? Math.max(failures, WHEN_OVERLOADED) : failures;
    long most = Math.min(LONGEST.toMillis(), 1000L << Math.min(steps, 10));
    return new Backoff(
        url, steps + 1, now.plusMillis(random.nextLong(most / 4, most + 1)), failure);
  }

  /** Nothing, also after the clock was stepped back. */
  Duration left(Instant now) {
    Duration left = Duration.between(now, until);
    return left.isNegative() || left.compareTo(LONGEST) > 0 ? Duration.ZERO : left;
  }

  void write(Path file) {
    StateDirectory.note(
        file,
        Json.write(
            Map.of(
                "url",
                url,
                "failures",
                failures,
                "until_ms",
                until.toEpochMilli(),
                "problem",
                problem)));
  }
}
