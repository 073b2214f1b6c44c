package io.bhealth.config;

import io.bhealth.model.Internal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code host} for what lies below the counters.
 *
 * @param kernelLog null if it is off
 * @param interval how often the programs run
 */
@Internal
public record SourcesConfig(
    @Nullable Path kernelLog, Program mlxlink, Program ethtool, Duration interval) {
  public static final SourcesConfig OFF =
      new SourcesConfig(null, Program.OFF, Program.OFF, Duration.ofMinutes(15));

  /**
   * Absolute paths, or names to look for along the {@code PATH}. The first that is installed
   * counts.
   */
  public record Program(List<Path> candidates) {
    public static final Program OFF = new Program(List.of());
  }
}
