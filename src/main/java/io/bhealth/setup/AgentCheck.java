package io.bhealth.setup;

import io.bhealth.exec.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Calls the agent the way that the hooks do. */
final class AgentCheck {
  private AgentCheck() {}

  static Result answers(Site site) {
    Path socket = site.config().host().agentSocket();
    if (!Files.exists(socket)) {
      return site.is(Role.LOGIN)
          ? Result.fail(
              "no agent at " + socket + ", so users cannot ask",
              "systemctl enable --now bhealth-agent.service")
          : Result.skipped(
              "no agent at " + socket + ", so each hook starts Java, and silence shows late");
    }
    Path curl = Path.of("/usr/bin/curl");
    if (!Machine.isProgram(curl) && !site.is(Role.EXECUTION)) {
      return Result.unknown("calling the agent needs " + curl, null);
    } else if (!Machine.isProgram(curl)) {
      return Result.warn("the hooks cannot call the agent without " + curl, "install curl");
    }
    Outcome outcome =
        site.run(
            List.of(
                curl.toString(),
                "-q",
                "-sSf",
                "--noproxy",
                "*",
                "--max-time",
                "5",
                "--unix-socket",
                socket.toString(),
                "http://localhost/v1/status"));
    if (!outcome.succeeded()) {
      return Result.warn(
          "no answer on " + socket + " (" + outcome.describe() + ")",
          "systemctl restart bhealth-agent.service, or remove the socket");
    }
    if (site.mayNot(site.jobUser(), "-w", socket)) {
      return Result.warn(
          "the account " + site.jobUser() + " cannot reach " + socket,
          "give the directories above it mode 0755");
    }
    return Result.ok("the agent answers on " + socket);
  }
}
