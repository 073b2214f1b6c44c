package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.model.json.Json;
import io.bhealth.setup.Doctor;
import io.bhealth.setup.Examination;
import io.bhealth.setup.Machine;
import io.bhealth.setup.Role;
import io.bhealth.setup.Site;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    header = "Check this host's set-up, and say how to mend each problem.",
    description = "Run it as root to check everything. It exits 1 if a check fails.")
final class DoctorCommand extends Subcommand {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      split = ",",
      description = "execution, management, login, or several with commas (default: worked out).")
  private Set<Role> roles = EnumSet.noneOf(Role.class);

  @Option(
      names = "--poller-user",
      paramLabel = "USER",
      description =
          "The poller's account (default: the owner of the store's directory, or of the key).")
  private @Nullable String pollerUser;

  @Option(
      names = "--job-user",
      paramLabel = "USER",
      description =
          "An ordinary account to check the hooks and sudo for (default: you; for root, nobody).")
  private @Nullable String jobUser;

  @Override
  public Integer call() {
    try {
      Examination examination =
          Doctor.examine(
              Site.of(
                  invocation.config(),
                  invocation.configPath(),
                  Machine.current(invocation.home()),
                  new Site.Given(roles, pollerUser, jobUser),
                  invocation.runner(),
                  invocation.clock()));
      print(examination);
      return examination.passed() ? 0 : 1;
    } catch (ConfigException e) {
      print(Doctor.examineUnusable(e, invocation.configPath(), invocation.clock().instant()));
      return 2;
    }
  }

  private void print(Examination examination) {
    invocation.out().println(json ? Json.pretty(examination.json()) : examination.text());
  }
}
