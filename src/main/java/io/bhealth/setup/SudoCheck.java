package io.bhealth.setup;

import io.bhealth.exec.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks sudo whether an ordinary user's hooks may sample. It lists the rule, and runs nothing. */
final class SudoCheck {
  private SudoCheck() {}

  static Result rule(Site site, boolean hasAgent) {
    String user = site.jobUser();
    if (user.equals(Machine.ROOT) || Machine.account(user).isEmpty()) {
      return Result.unknown(user + " is no ordinary account here", "name one with --job-user");
    }
    if (!site.canAskAbout(user)) {
      return Result.unknown("only root can ask sudo about " + user, "run doctor as root");
    }
    Path helper = site.machine().home().resolve("libexec/bhealth-hook");
    Optional<String> problem = problem(site, helper);
    if (problem.isEmpty()) {
      return ownedByRoot(site, helper);
    }
    String remedy =
        "install the sudoers file that init wrote: install -m 440 "
            + Shell.word(site.configFile().resolveSibling(Snippet.SUDOERS.fileName()))
            + " /etc/sudoers.d/bhealth";
    if (hasAgent) {
      return Result.warn(
          problem.get() + "\njobs are measured only while the agent answers", remedy);
    }
    boolean needsNone =
        Machine.ordinaryOwner(site.config().host().stateDir()).equals(Optional.of(user));
    return needsNone
        ? Result.warn(
            problem.get() + "\nonly the jobs of " + user + ", who owns state_dir, are measured",
            remedy)
        : Result.fail(problem.get(), remedy);
  }

  private static Optional<String> problem(Site site, Path helper) {
    Optional<String> sudo =
        Stream.of("/usr/bin/sudo", "/bin/sudo")
            .filter(file -> Machine.isProgram(Path.of(file)))
            .findFirst();
    if (sudo.isEmpty()) {
      return Optional.of("no sudo rule can apply, as sudo is not installed");
    }
    for (String stage : List.of("pre", "post")) {
      List<String> hook =
          List.of(helper.toString(), stage, "--config", site.configFile().normalize().toString());
      Outcome outcome = site.askSudo(sudo.get(), site.jobUser(), hook);
      if (!outcome.succeeded()) {
        return Optional.of(
            "no sudo rule lets the account "
                + site.jobUser()
                + " run "
                + String.join(" ", hook)
                + " ("
                + outcome.describe()
                + ")");
      }
    }
    // sudo also lists a command that it would ask a password for, and a hook has none to give.
    boolean needsPassword =
        site.askSudo(sudo.get(), site.jobUser(), List.of()) instanceof Outcome.Exited listing
            && !listing.stdout().contains("NOPASSWD:")
            && !listing.stdout().contains("!authenticate");
    return needsPassword
        ? Optional.of(
            "the only sudo rule for the account " + site.jobUser() + " asks for a password")
        : Optional.empty();
  }

  private static Result ownedByRoot(Site site, Path helper) {
    for (Path trusted : List.of(helper, site.configFile())) {
      Optional<String> owner = Machine.ordinaryOwner(trusted);
      if (owner.isPresent()) {
        return Result.warn(
            "the rule is there, and lets "
                + owner.get()
                + ", who owns "
                + trusted
                + ", act as root",
            "give it and its directory to root, unless that account is trusted as root is");
      }
    }
    return Result.ok(
        "the account " + site.jobUser() + " may run both hooks as root, with no password");
  }
}
