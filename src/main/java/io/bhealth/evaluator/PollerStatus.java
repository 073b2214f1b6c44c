package io.bhealth.evaluator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.config.Config;
import io.bhealth.config.Policy;
import io.bhealth.config.PollerConfig;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.json.Json;
import io.bhealth.store.Facts;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What the leading poller says of itself in the store, for {@code doctor} and {@code status}.
 *
 * @param time when it said so
 * @param policy {@link Policy#hashOf} its configuration
 * @param closing its keys under {@code closing}, only to be compared
 * @param mistakes why it has rejected its file, if it has
 */
@Internal
public record PollerStatus(
    State state,
    Instant time,
    String mode,
    String policy,
    String closing,
    String file,
    Instant loaded,
    List<String> awaitingRestart,
    List<String> mistakes) {
  /** A service says so again this often. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(10);

  /** Whatever runs {@code poll --once} has stopped, if it has not for this long. */
  private static final Duration BETWEEN_SINGLE_TURNS = Duration.ofHours(1);

  /** How it runs. A service that was killed could not say that it stopped. */
  public enum State {
    SERVICE,
    STOPPED,
    ONCE
  }

  /** How it is now. */
  public enum Life {
    RUNNING,
    /** Killed, or hung. */
    SILENT,
    STOPPED,
    ONCE
  }

  public Life life(Instant now) {
    return switch (state) {
      case SERVICE ->
          time.plus(HEARTBEAT.multipliedBy(6)).isBefore(now) ? Life.SILENT : Life.RUNNING;
      case STOPPED -> Life.STOPPED;
      case ONCE -> time.plus(BETWEEN_SINGLE_TURNS).isBefore(now) ? Life.STOPPED : Life.ONCE;
    };
  }

  public static PollerStatus of(State state, Instant time, PollerConfig live) {
    PollerConfig.Loaded loaded = live.loaded();
    Config config = loaded.config();
    return new PollerStatus(
        state,
        time,
        config.closing().mode(),
        Policy.hashOf(config),
        closingOf(config),
        live.file().toString(),
        loaded.time(),
        loaded.awaitingRestart(),
        live.mistakes());
  }

  public static Optional<PollerStatus> readFrom(Store store) {
    return store.read(PollerStatus::readFrom);
  }

  public static Optional<PollerStatus> readFrom(Tables tables) {
    return tables
        .facts()
        .find(Facts.Fact.POLLER)
        .map(text -> Json.read(text.getBytes(UTF_8)))
        .map(
            json ->
                new PollerStatus(
                    json.label("state", State.class),
                    json.time("time"),
                    json.text("mode"),
                    json.text("policy"),
                    json.text("closing"),
                    json.text("file"),
                    json.time("loaded"),
                    json.texts("awaiting_restart"),
                    json.texts("mistakes")));
  }

  /** For how long no poller has been heard of. */
  public static Duration awayFor(Store store, Instant now) {
    return readFrom(store)
        .map(last -> Duration.between(last.time, now).abs())
        .orElse(Duration.ZERO);
  }

  public void writeTo(Store store) {
    byte[] json =
        Json.write(
            Map.of(
                "state", Labels.of(state),
                "time", time.toEpochMilli(),
                "mode", mode,
                "policy", policy,
                "closing", closing,
                "file", file,
                "loaded", loaded.toEpochMilli(),
                "awaiting_restart", awaitingRestart,
                "mistakes", mistakes));
    store.update(tables -> tables.facts().put(Facts.Fact.POLLER, new String(json, UTF_8)));
  }

  /** Whether it judges and closes as a configuration says. */
  public boolean follows(Config config) {
    return policy.equals(Policy.hashOf(config)) && closing.equals(closingOf(config));
  }

  private static String closingOf(Config config) {
    ClosingPolicy keys = config.closing();
    return List.of(keys.mode(), keys.hosts(), keys.maxHosts(), keys.maxShare(), keys.reopen())
        + keys.groups().stream()
            .map(
                group ->
                    List.of(
                            group.name(),
                            group.hosts(),
                            group.enforce(),
                            group.maxHosts(),
                            group.maxShare(),
                            group.reopen())
                        .toString())
            .collect(Collectors.joining());
  }
}
