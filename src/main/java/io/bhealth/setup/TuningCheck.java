package io.bhealth.setup;

import io.bhealth.config.TuningConfig;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.ib.Opensm;
import io.bhealth.ib.OpensmOptions;
import io.bhealth.model.FileProblems;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Checks that tuning can change OpenSM, and would do no harm. It writes and signals nothing. */
final class TuningCheck {
  private final Site site;
  private final TuningConfig config;
  private final List<Result> warnings = new ArrayList<>();

  private TuningCheck(Site site) {
    this.site = site;
    this.config = site.config().tuning();
  }

  static Result of(Site site) {
    return new TuningCheck(site).examine();
  }

  private Result examine() {
    Optional<String> hazard = config.reloadHazard();
    if (hazard.isPresent()) {
      return config.apply()
          ? Result.fail(hazard.get() + ", so tuning is stopped", useHelper())
          : Result.warn(hazard.get(), useHelper());
    }
    if (!config.apply()) {
      return Result.skipped("congestion.apply is off");
    }
    if (!site.config().closing().enforcesAnywhere()) {
      warn(
          "mode is observe, but congestion.apply still changes OpenSM for the whole fabric",
          "set congestion.apply to false if bhealth should change nothing");
    }
    Optional<Result> failure = access().or(this::subnetManager);
    if (failure.isPresent() && failure.get().status() == Result.Status.FAIL) {
      return failure.get();
    }
    if (warnings.isEmpty()) {
      return failure.orElse(
          Result.ok("tuning can change the OpenSM that runs with " + config.opensmConf()));
    }
    failure.ifPresent(warnings::add);
    return Result.warn(
        warnings.stream().map(Result::message).collect(Collectors.joining("; ")),
        warnings.stream().map(Result::remedy).collect(Collectors.joining("; ")));
  }

  private Optional<Result> access() {
    String user = site.pollerUser();
    if (!site.canAskAbout(user)) {
      return Optional.of(
          Result.unknown("cannot try what " + user + " may do to OpenSM", "run doctor as root"));
    }
    Path file = config.opensmConf();
    if (!Opensm.isHelper(config.reloadCommand())) {
      if (site.mayNot(user, "-O", file) && !user.equals(Machine.ROOT)) {
        return Optional.of(
            Result.fail(file + " is missing, or not " + user + "'s to rewrite", useHelper()));
      }
      if (!user.equals(Machine.ROOT)) {
        warn(
            user + " owns " + file + ", and so can have OpenSM load a plug-in as root",
            useHelper());
      }
    }
    return Optional.empty();
  }

  private Optional<Result> subnetManager() {
    Opensm opensm =
        Opensm.of(
            config.opensmConf(),
            config.reloadCommand(),
            config.reloadTimeout(),
            this::runAsPoller,
            () -> {});
    try {
      OpensmOptions options = opensm.read();
      Optional<String> obstacle = options.obstacle();
      if (obstacle.isPresent()) {
        return Optional.of(
            Result.fail(
                config.opensmConf() + ": " + obstacle.get(),
                "correct the file, or set congestion.apply to false"));
      }
      victimMask(options);
      return opensm.obstacle().map(why -> Result.fail(why, "see \"Setting up\" in docs/tuning.md"));
    } catch (IOException e) {
      return Optional.of(
          Result.fail(
              "cannot read congestion.opensm_conf: " + FileProblems.describe(e),
              Opensm.isHelper(config.reloadCommand()) ? installRule() : "correct that key"));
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

  /** One mask serves all switches, so a port number that faces any adapter belongs in it. */
  private void victimMask(OpensmOptions options) {
    Set<Integer> toAdapters = new TreeSet<>();
    Set<Integer> toSwitches = new TreeSet<>();
    Sweep sweep = latestSweep().orElse(null);
    if (sweep == null) {
      warn(
          "the victim mask cannot be checked, nor anything tuned, without a sweep",
          "run bhealth sweep");
      return;
    }
    for (SweptPort port : sweep.ports().values()) {
      if (port.port().onSwitch()) {
        sweep
            .peerOf(port)
            .ifPresent(
                peer -> (peer.port().onSwitch() ? toSwitches : toAdapters).add(port.end().port()));
      }
    }
    List<Integer> missing =
        toAdapters.stream().filter(port -> !options.marksWhileWaiting(port)).toList();
    List<Integer> extra =
        toSwitches.stream()
            .filter(port -> !toAdapters.contains(port) && options.marksWhileWaiting(port))
            .toList();
    if (missing.isEmpty() && extra.isEmpty()) {
      return;
    }
    warn(
        missing.isEmpty()
            ? "OpenSM's victim mask has switch ports "
                + extra
                + ", which face only switches, so traffic that is merely stuck there is slowed too"
            : "OpenSM's victim mask leaves out switch ports "
                + missing
                + ", which face adapters, so senders to a slow receiver are not slowed",
        "set cc_sw_cong_setting_victim_mask to 0x"
            + toAdapters.stream()
                .map(BigInteger.ONE::shiftLeft)
                .reduce(BigInteger.ZERO, BigInteger::or)
                .toString(16)
            + ", and bit 0 of cc_sw_cong_setting_control_map");
  }

  private Optional<Sweep> latestSweep() {
    try (Store store = Store.open(site.config().store())) {
      return store.read(
          tables -> tables.sweeps().latest(1).stream().findFirst().map(tables.sweeps()::topology));
    } catch (StoreException toldByTheStoreCheck) {
      return Optional.empty();
    }
  }

  private String useHelper() {
    return "set congestion.reload_command to [sudo, -n, "
        + site.machine().home().resolve("libexec/bhealth-opensm")
        + "], give opensm.conf and its directory to root, and "
        + installRule();
  }

  private String installRule() {
    return "install "
        + Shell.word(site.machine().home().resolve("config/sudoers-opensm"))
        + " as its first lines say";
  }

  private void warn(String message, String remedy) {
    warnings.add(Result.warn(message, remedy));
  }
}
