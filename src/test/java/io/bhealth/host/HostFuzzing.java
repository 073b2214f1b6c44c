package io.bhealth.host;

import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.fuzz.FuzzTarget;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Caller;
import io.bhealth.model.JobId;
import io.bhealth.model.Moment;
import io.bhealth.model.json.Json;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What a hook reads: the configuration and the host's state. */
public final class HostFuzzing {
  private HostFuzzing() {}

  public static List<FuzzTarget> targets(Path scratch) {
    return List.of(
        FuzzTarget.ofText(
            "config",
            () ->
                List.of(
                    Files.readString(Path.of("config/bhealth.yaml"))
                        .replaceAll("(?m) *#.*$", "")
                        .replaceAll("\n+", "\n"),
                    "links:\n- {hosts: 'gpu[01-10]*', ports: [mlx5_0/1], rate: 400, width: 4X}\n",
                    "closing: &a {hosts: ['*'], max_share: 10%, max_age: 1h30m}\nweb: {listen: '[::1]:80'}"),
            input -> {
              try {
                ConfigFile.read(Files.write(scratch.resolve("bhealth.yaml"), input));
              } catch (ConfigException refused) {
                // It names the line.
              }
            }),
        new FuzzTarget("state", () -> List.of(stateOfABusyHost(scratch)), HostFuzzing::state));
  }

  /** A state that is taken must be one that a sample can be made from, and saved again. */
  private static void state(byte[] input) {
    HostState state;
    try {
      state = HostStateJson.read(Json.read(input));
    } catch (IllegalArgumentException refused) {
      return;
    }
    Moment now = new Moment(state.at().bootId(), Duration.ofDays(4), Instant.EPOCH);
    state.runs().expire(now, Duration.ofDays(1), state.sequence() + 1);
    state.receipts().expire(now);
    state.afterReboot(now);
    HostStateJson.read(Json.read(Json.write(HostStateJson.write(state))));
  }

  private static byte[] stateOfABusyHost(Path scratch) throws Exception {
    SimCluster cluster =
        new SimCluster(
            Files.createTempDirectory(scratch, "cluster"),
            SimCluster.BUILT,
            Dialect.IBM,
            1,
            1,
            Duration.ZERO);
    SimHost host = cluster.host("n01");
    Sampler sampler =
        new Sampler(ConfigFile.read(host.configFile()), new ProcessRunner(), warning -> {});
    for (int job = 1; job <= 2; job++) {
      sampler.sample(new Occasion.JobStart(new JobId(job, 0), new Caller("root", true), "a" + job));
      host.port(0).raise("symbol_error", 5);
      host.advance(Duration.ofSeconds(10), 0.4);
    }
    return Files.readAllBytes(host.directory().resolve("state/state.json"));
  }
}
