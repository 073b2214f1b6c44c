package io.bhealth.setup;

import io.bhealth.config.TuningConfig;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.ib.Opensm;
import io.bhealth.ib.OpensmOptions;
import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks that tuning can change OpenSM, and would do no harm. It writes and signals nothing. */
final class TuningCheck {
  private static final Result OFF = Result.skipped("congestion.apply is off");
  private static final Path PACKAGED = Path.of("/opt/bhealth");
  private static final String INSTALL_AS_ROOT = "install bhealth as root (docs/install.md)";

  /** Hidden from other accounts where all of root's processes are. */
  private static final Path A_PROCESS_OF_ROOT = Path.of("/proc/1/status");

  private final Site site;
  private final TuningConfig config;

  TuningCheck(Site site) {
    this.site = site;
    this.config = site.config().tuning();
  }

  Result reload() throws IOException {
    Optional<Result> problem = whyNotToTry();
    if (problem.isEmpty() && !site.canAskAbout(site.pollerUser())) {
      return Result.unknown(
          "cannot try what " + site.pollerUser() + " may do to OpenSM", "run doctor as root");
    }
    return problem
        .or(this::subnetManager)
        .orElseGet(
            () ->
                Opensm.isHelper(config.reloadCommand())
                    ? Result.ok(
                        "tuning can change the OpenSM that runs with " + config.opensmConf())
                    : risksOfOwnCommand());
  }

  Result mode() {
    if (!config.apply()) {
      return OFF;
    }
    return site.config().closing().enforcesAnywhere()
        ? Result.ok("bhealth may both close hosts and change OpenSM")
        : Result.warn(
            "mode is observe, but congestion.apply still changes OpenSM for the whole fabric",
            "set congestion.apply to false if bhealth should change nothing");
  }

  /** A fixed setting needs the right mask as much as tuning does. */
  Result victimMask() {
    try {
      if (Opensm.isHelper(config.reloadCommand()) && !mayRunHelper()) {
        return Result.skipped(
            "only the helper reads OpenSM's file, and tuning's check did not run it");
      }
      OpensmOptions options = opensm().read();
      return options
          .obstacle()
          .map(Result::skipped)
          .orElseGet(() -> VictimMaskCheck.of(site, options));
    } catch (IOException e) {
      return Result.skipped(unreadable(e));
    }
  }

  private boolean mayRunHelper() throws IOException {
    return site.canAskAbout(site.pollerUser()) && whyNotToTry().isEmpty();
  }

  /** Found without running the helper: it runs as root, and its host may be down unless in use. */
  private Optional<Result> whyNotToTry() throws IOException {
    Optional<String> hazard = config.reloadHazard();
    if (hazard.isPresent()) {
      return Optional.of(
          config.apply()
              ? Result.fail(hazard.get() + ", so tuning is stopped", useHelper())
              : Result.warn(hazard.get(), useHelper()));
    }
    if (!config.apply()) {
      return Optional.of(OFF);
    }
    return Opensm.isHelper(config.reloadCommand()) ? helperTree() : ownAccess();
  }

  /** A helper on another host, or in a container, cannot be looked at from here. */
  private Optional<Result> helperTree() throws IOException {
    List<String> words = config.reloadCommand();
    Path helper = Path.of(words.get(words.size() - 1));
    if (words.stream().anyMatch(word -> word.matches("(.*/)?ssh"))) {
      return Optional.empty();
    }
    if (!Files.exists(helper)) {
      boolean runsHere =
          words.subList(0, words.size() - 1).stream()
              .allMatch(word -> word.matches("(.*/)?sudo|-.*"));
      return runsHere && Files.notExists(helper)
          ? failure("there is no helper at " + helper)
          : Optional.empty();
    }
    return new HelperTree(helper)
        .breach()
        .map(
            breach ->
                Result.fail(
                    breach + ": whoever can change it can become root through " + helper,
                    "remove the sudo rule for this helper, "
                        + INSTALL_AS_ROOT
                        + ", and use that tree's helper"));
  }

  private Optional<Result> ownAccess() {
    String user = site.pollerUser();
    Path file = config.opensmConf();
    if (user.equals(Machine.ROOT)) {
      return Optional.empty();
    }
    if (site.mayNot(user, "-O", file)) {
      return failure(file + " is missing, or not " + user + "'s to rewrite");
    }
    Path directory = directoryOf(file);
    if (site.mayNot(user, "-w", directory)) {
      return failure(user + " cannot write " + directory + ", and so cannot replace " + file);
    }
    return site.machine().isRoot() && site.mayNot(user, "-r", A_PROCESS_OF_ROOT)
        ? failure("/proc hides root's processes from " + user + ", so it cannot confirm a reload")
        : Optional.empty();
  }

  private static Path directoryOf(Path file) {
    try {
      return file.toRealPath().resolveSibling("");
    } catch (IOException toldWhenItIsRead) {
      return file.resolveSibling("");
    }
  }

  private Optional<Result> failure(String message) {
    return Optional.of(Result.fail(message, useHelper()));
  }

  private Result risksOfOwnCommand() {
    String user = site.pollerUser();
    String untried =
        "congestion.reload_command is not bhealth's helper, and doctor cannot tell whether it reloads OpenSM, does nothing or ends it";
    return Result.warn(
        user.equals(Machine.ROOT)
            ? untried
            : "%s owns %s, and so can have OpenSM load a plug-in as root\n%s"
                .formatted(user, config.opensmConf(), untried),
        useHelper());
  }

  private Opensm opensm() {
    return Opensm.of(
        config.opensmConf(),
        config.reloadCommand(),
        config.reloadTimeout(),
        this::runAsPoller,
        () -> {});
  }

  private static String unreadable(IOException problem) {
    return "cannot read congestion.opensm_conf: " + FileProblems.describe(problem);
  }

  private Optional<Result> subnetManager() {
    Opensm opensm = opensm();
    try {
      Optional<String> obstacle = opensm.read().obstacle();
      if (obstacle.isPresent()) {
        return Optional.of(
            Result.fail(
                config.opensmConf() + ": " + obstacle.get(),
                "correct the file, or set congestion.apply to false"));
      }
      return opensm.obstacle().map(why -> Result.fail(why, "see \"Setting up\" in docs/tuning.md"));
    } catch (IOException e) {
      return Optional.of(
          Result.fail(
              unreadable(e),
              Opensm.isHelper(config.reloadCommand())
                  ? installRule(config.reloadCommand().get(config.reloadCommand().size() - 1))
                  : "correct that key"));
    }
  }

  /** Root would get through where the poller's account has no sudo rule or ssh key. */
  private Outcome runAsPoller(Command command) {
    List<String> words = new ArrayList<>(command.arguments());
    if (!site.pollerUser().equals(site.machine().user())) {
      words.addAll(0, List.of("/sbin/runuser", "-u", site.pollerUser(), "--"));
    }
    return site.runner().run(Command.of(words, command.deadline()).withInput(command.input()));
  }

  /** Never names a tree that would make its owner root. */
  private String useHelper() {
    HelperTree own = HelperTree.under(site.machine().home());
    boolean fit = own.isFitForSudo();
    String helper = (fit ? own : HelperTree.under(PACKAGED)).helper().toString();
    return (fit ? "" : INSTALL_AS_ROOT + ", ")
        + "set congestion.reload_command to [sudo, -n, "
        + helper
        + "], and give opensm.conf and its directory to root\n"
        + installRule(helper);
  }

  private String installRule(String helper) {
    return "put %s, %s and %s in a copy of config/sudoers-opensm, and install it as its first lines say"
        .formatted(site.pollerUser(), helper, config.opensmConf());
  }
}
