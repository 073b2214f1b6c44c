package io.bhealth.config;

import io.bhealth.model.Internal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The keys under {@code host}, but for {@code exclude_devices}, which is part of the link policy.
 *
 * @param interval how often the agent reads the counters
 * @param heartbeat how often a sample with no news is delivered all the same
 * @param runExpiry how long a run may stay open
 * @param maxOutbox the most records that wait for the spool
 */
public record HostConfig(
    Path infinibandPath,
    Path procPath,
    Path stateDir,
    Path runDir,
    Duration interval,
    Duration deadline,
    Reset reset,
    Duration heartbeat,
    int maxRunsPerUser,
    Duration runExpiry,
    int maxOutbox,
    List<String> additionalCounters,
    List<String> additionalHwCounters,
    List<String> excludeCounters,
    List<String> excludeHwCounters,
    @Internal SourcesConfig sources) {

  /** Of a host that reads only sysfs. */
  public HostConfig(
      Path infinibandPath,
      Path procPath,
      Path stateDir,
      Path runDir,
      Duration interval,
      Duration deadline,
      Reset reset,
      Duration heartbeat,
      int maxRunsPerUser,
      Duration runExpiry,
      int maxOutbox,
      List<String> additionalCounters,
      List<String> additionalHwCounters,
      List<String> excludeCounters,
      List<String> excludeHwCounters) {
    this(
        infinibandPath,
        procPath,
        stateDir,
        runDir,
        interval,
        deadline,
        reset,
        heartbeat,
        maxRunsPerUser,
        runExpiry,
        maxOutbox,
        additionalCounters,
        additionalHwCounters,
        excludeCounters,
        excludeHwCounters,
        SourcesConfig.OFF);
  }

  /** When a port's error counters are reset. */
  public enum Reset {
    JOB_START,
    NEAR_LIMIT,
    NEVER
  }

  /** A host that has missed three heartbeats is silent. */
  public Duration silentAfter() {
    return heartbeat.multipliedBy(3).plusMinutes(5);
  }

  /** Where the agent listens, and the hooks look for it. */
  public Path agentSocket() {
    return runDir.resolve("agent.sock");
  }
}
