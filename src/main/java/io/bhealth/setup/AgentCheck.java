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
    Path perl = Path.of("/usr/bin/perl");
    if (!Machine.isProgram(perl) && !site.is(Role.EXECUTION)) {
      return Result.unknown("calling the agent needs " + perl, null);
    } else if (!Machine.isProgram(perl)) {
      return Result.warn("the hooks cannot call the agent without " + perl, "install perl");
    }
    Path script = site.machine().home().resolve("libexec/ask-agent.pl");
    Outcome outcome =
        site.run(
            List.of(perl.toString(), script.toString(), socket.toString(), "5", "GET /v1/status"));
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
