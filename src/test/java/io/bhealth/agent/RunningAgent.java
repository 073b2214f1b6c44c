package io.bhealth.agent;

import io.bhealth.host.TestHost;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.OwnSession;
import io.bhealth.testing.Requires;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The built {@code bhealth agent}, on a simulated host. */
final class RunningAgent implements AutoCloseable {

  final Process process;
  private final Path log;

  RunningAgent(SimHost host, String... options) throws Exception {
    Requires.program("perl");
    log = host.directory().resolve("agent.log");
    List<String> command =
        new ArrayList<>(
            List.of(TestHost.TREE + "/bin/bhealth", "--config", "bhealth.yaml", "agent"));
    command.addAll(List.of(options));
    process =
        new ProcessBuilder(OwnSession.of(command))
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
    Wait.until(condition, this::log);
  }

  /** With SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
