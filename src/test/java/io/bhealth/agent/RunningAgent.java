package io.bhealth.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.host.TestHost;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The built {@code bhealth agent}, on a simulated host. */
final class RunningAgent implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  final Process process;
  private final Path log;

  RunningAgent(SimHost host, String... options) throws Exception {
    Requires.program("curl");
    log = host.directory().resolve("agent.log");
    List<String> command =
        new ArrayList<>(
            List.of(TestHost.TREE + "/bin/bhealth", "--config", "bhealth.yaml", "agent"));
    command.addAll(List.of(options));
    process =
        new ProcessBuilder(command)
            .directory(host.directory().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    await(() -> log().contains("listening on"));
  }

  String log() throws IOException {
    return Files.readString(log);
  }

  void signal(String name) {
    Ran.run(List.of("/bin/sh", "-c", "kill -s $0 $1", name, Long.toString(process.pid())), Map.of())
        .ok();
  }

  void await(Callable<Boolean> condition) throws Exception {
    Instant limit = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      assertThat(Instant.now()).as(log()).isBefore(limit);
      Thread.sleep(20);
    }
  }

  /** With SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
