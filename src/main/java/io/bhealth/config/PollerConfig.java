package io.bhealth.config;

import io.bhealth.model.Internal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The poller's configuration, which follows its file. A file with a mistake changes nothing, and
 * the keys that need a restart keep the values that they had at the start.
 */
@Internal
public final class PollerConfig implements LiveConfig {
  /** How often to {@link #look}. */
  public static final Duration PAUSE = Duration.ofMillis(250);

  private static final int LOOKS_TO_SETTLE = 4;

  /**
   * What is in force.
   *
   * @param awaitingRestart the keys that the file has changed in vain
   */
  public record Loaded(Config config, Instant time, List<String> awaitingRestart) {}

  private final Path file;
  private final Consumer<String> log;
  private final Clock clock;
  private final WatchedConfig watched;
  private final Set<String> keysAtStart;
  private volatile Loaded loaded;

  public PollerConfig(Path file, Consumer<String> log, Clock clock) throws ConfigException {
    this.file = file;
    this.log = log;
    this.clock = clock;
    this.watched = new WatchedConfig(file, this::readAgain, LOOKS_TO_SETTLE, log);
    this.loaded = new Loaded(ConfigFile.read(file), clock.instant(), List.of());
    this.keysAtStart = Files.isRegularFile(file) ? PolicyKeys.given(file) : Set.of();
  }

  @Override
  public Config get() {
    return loaded.config();
  }

  /** It reads the file, so a change counts from the moment that it is written. */
  @Override
  public boolean stands(Config config) {
    return !watched.isChanging() && config.equals(get());
  }

  public Path file() {
    return file;
  }

  public Loaded loaded() {
    return loaded;
  }

  /** Why the file as it is was rejected, if it was. */
  public List<String> mistakes() {
    return watched.mistakes();
  }

  /** Takes up a change of the file, once it has settled. */
  public void look() {
    watched.look(this::take);
  }

  private void take(Config next) {
    List<String> waiting = RestartKeys.changed(get(), next);
    loaded = new Loaded(RestartKeys.keep(get(), next), clock.instant(), waiting);
    log.accept("now in " + next.closing().mode() + " mode, with policy " + Policy.hashOf(next));
    if (!waiting.isEmpty()) {
      log.accept("these keep their old values until a restart: " + String.join(", ", waiting));
    }
  }

  /** A file that was cut short can be valid, and what it has lost would fall back to defaults. */
  private Config readAgain() throws ConfigException {
    Config next = ConfigFile.read(file);
    Set<String> given = PolicyKeys.given(file);
    List<String> mistakes = new ArrayList<>();
    for (String key : List.of("spool_dir", "store")) {
      if (keysAtStart.contains(key) && !given.contains(key)) {
        mistakes.add(file + ": has lost " + key + "; is it cut short? If not, restart the poller");
      }
    }
    if (!get().closing().enforce() && !given.contains("mode")) {
      mistakes.add(file + ": has lost mode; to stop observing, write mode: enforce");
    }
    if (!mistakes.isEmpty()) {
      throw new ConfigException(mistakes);
    }
    return next;
  }
}
