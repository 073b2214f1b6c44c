package io.bhealth.agent;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The configuration file, read again when it changes, since one-shot hooks see a change at once.
 */
final class WatchedConfig {
  private final Path file;
  private final Consumer<String> log;
  private List<Object> stamp = List.of();

  WatchedConfig(Path file, Consumer<String> log) {
    this.file = file;
    this.log = log;
  }

  Config read() throws ConfigException {
    stamp = stamp();
    return ConfigFile.readLeniently(file, log);
  }

  /** A file with mistakes is reported once, and changes nothing. */
  Optional<Config> changed() {
    if (stamp().equals(stamp)) {
      return Optional.empty();
    }
    try {
      Config config = read();
      log.accept("read " + file + " again");
      return Optional.of(config);
    } catch (ConfigException e) {
      e.mistakes().forEach(log);
      log.accept("keeping the configuration as it was");
      return Optional.empty();
    }
  }

  private List<Object> stamp() {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      return List.of(now.lastModifiedTime(), now.size(), now.fileKey());
    } catch (IOException gone) {
      return List.of();
    }
  }
}
