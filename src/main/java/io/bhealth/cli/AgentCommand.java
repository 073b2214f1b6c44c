package io.bhealth.cli;

import io.bhealth.agent.Agent;
import io.bhealth.config.ConfigException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bin/bhealth} starts the agent through a lighter main; this serves --help and --debug. */
@Command(
    name = "agent",
    description = "Watch this host's ports, and answer the hooks on a Unix socket.")
final class AgentCommand extends Subcommand {
  @Option(
      names = "--socket",
      paramLabel = "PATH",
      description = "Listen here, and not on agent.sock in host.run_dir.")
  @Nullable Path socket;

  @Option(
      names = "--boot-grace",
      paramLabel = "DURATION",
      description = "Sample only for hooks until the host has been up this long, such as 3m.")
  Duration bootGrace = Duration.ZERO;

  @Override
  public Integer call() throws ConfigException, IOException, InterruptedException {
    Agent.Options options =
        new Agent.Options(
            invocation.configPath(), socket == null ? null : socket.toAbsolutePath(), bootGrace);
    new Agent(options, invocation.runner(), invocation::message).run();
    return 1;
  }
}
