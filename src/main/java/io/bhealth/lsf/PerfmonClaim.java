package io.bhealth.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The note that bhealth started LSF's sampling, kept in a file so that it outlives the process.
 *
 * @param asked when bhealth asked for it, in seconds of the epoch
 * @param began when LSF says that it began; 0 until LSF has said
 */
record PerfmonClaim(long asked, long began) {
  private static final Pattern FORMAT = Pattern.compile("v1 (\\d{1,18}) (\\d{1,18})");

  /** For a slow start, and for mbatchd's clock. */
  private static final Duration SLACK = Duration.ofMinutes(5);

  /** A file that cannot be understood claims nothing. */
  static Optional<PerfmonClaim> read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Matcher text = FORMAT.matcher(new String(Files.readAllBytes(file), UTF_8).strip());
    return text.matches()
        ? Optional.of(
            new PerfmonClaim(Long.parseLong(text.group(1)), Long.parseLong(text.group(2))))
        : Optional.empty();
  }

  void write(Path file) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.writeString(file, "v1 " + asked + " " + began + "\n");
  }

  /** Whether sampling that began then is still the one that bhealth started. */
  boolean covers(long start) {
    return began == 0 ? start <= asked + SLACK.toSeconds() : start == began;
  }
}
