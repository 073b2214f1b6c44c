package io.bhealth.setup;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.ib.Fabric;
import io.bhealth.ib.FabricException;
import io.bhealth.ib.NodeNameMap;
import io.bhealth.model.Words;
import io.bhealth.report.FabricState;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import io.bhealth.store.SweepRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks that sweeps are on where they can be, and that they have what they need. It runs none. */
final class SweepChecks {
  private static final Result UNUSED = Result.skipped("no sweep is configured, or has been taken");
  private static final String USE_SUDO =
      "set infiniband_diags.sudo to true, and install config/sudoers-sweep";

  private SweepChecks() {}

  /** Whether sweeps are taken, and if not, whether they could be. */
  static Result schedule(Site site, Path devices) {
    Duration interval = site.config().sweep().interval();
    if (interval != null) {
      return Result.ok("the poller sweeps the fabric every " + Words.duration(interval));
    }
    Optional<Duration> age =
        lastSweep(site).map(sweep -> Duration.between(sweep.time(), site.clock().instant()));
    if (age.filter(since -> since.compareTo(FabricState.STALE_UNSCHEDULED) <= 0).isPresent()) {
      return Result.ok(
          "sweep.interval is not set, but a sweep was taken " + Words.duration(age.get()) + " ago");
    }
    SweepProspect prospect = SweepProspect.of(site, devices);
    if (prospect.way() == SweepProspect.Way.NONE) {
      return Result.skipped("sweeps are off, and cannot run here: " + prospect.obstacle());
    }
    boolean needsRule = prospect.way() == SweepProspect.Way.SUDO && !site.config().diags().sudo();
    return Result.warn(
        "sweeps could run here, and are off: errors at the switches, routes and congestion go unseen",
        "set sweep.interval to " + SweepProspect.INTERVAL + (needsRule ? ", " + USE_SUDO : ""));
  }

  static List<String> missingTools(Site site) {
    return commandLines(site).stream()
        .map(line -> line.get(0))
        .distinct()
        .filter(program -> !Machine.isProgram(Path.of(program)))
        .toList();
  }

  static Result tools(Site site) {
    if (!isSweeping(site)) {
      return UNUSED;
    }
    List<String> missing = missingTools(site);
    if (!missing.isEmpty()) {
      return Result.fail(
          "sweeps need " + String.join(", ", missing),
          "install infiniband-diags, or set infiniband_diags.bin_dir");
    }
    try {
      NodeNameMap.read(site.config().sweep().nodeNameMap());
    } catch (FabricException e) {
      return Result.fail(String.valueOf(e.getMessage()), "mend the file, or sweep.node_name_map");
    }
    return Result.ok("a sweep's tools are in " + site.config().diags().binDir());
  }

  static Result access(Site site) {
    if (!isSweeping(site)) {
      return UNUSED;
    }
    return site.config().diags().sudo() ? sudo(site) : umad(site, SweepProspect.DEVICES);
  }

  static Result umad(Site site, Path directory) {
    String user = site.pollerUser();
    List<Path> devices = devices(directory);
    if (devices.isEmpty()) {
      // Wrappers in bin_dir may reach a simulator, or another host.
      return Result.warn(
          "there is no "
              + directory.resolve("umad*")
              + ", through which the tools reach the fabric",
          "sweep from a host with an InfiniBand port, after modprobe ib_umad");
    }
    List<String> closed = new ArrayList<>();
    for (Path device : devices) {
      Optional<Boolean> writable = site.may(user, "-w", device);
      if (writable.isEmpty()) {
        return Result.unknown("cannot try " + device, "run doctor as " + user + " or as root");
      }
      if (!writable.get() || site.mayNot(user, "-r", device)) {
        closed.add(device.toString());
      }
    }
    if (closed.isEmpty()) {
      return Result.ok(user + " may use " + directory.resolve("umad*"));
    }
    String problem = user + " has no permission to use " + String.join(", ", closed);
    String remedy = "give its group the devices with a udev rule (docs/sweeps.md), or " + USE_SUDO;
    return closed.size() == devices.size()
        ? Result.fail(problem, remedy)
        : Result.warn(problem, remedy);
  }

  static List<Path> devices(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().matches(".*/umad\\d+")).sorted().toList();
    } catch (IOException none) {
      return List.of();
    }
  }

  private static Result sudo(Site site) {
    String user = site.pollerUser();
    if (site.machine().onPath("sudo").isEmpty()) {
      return Result.fail(
          "infiniband_diags.sudo is true, and sudo is not on PATH",
          "install sudo, or unset the key");
    }
    if (!site.canAskAbout(user)) {
      return Result.unknown("only root can ask sudo about " + user, "run doctor as root");
    }
    String remedy =
        "put your account, paths and ports in "
            + Shell.word(site.machine().home().resolve("config/sudoers-sweep"))
            + " and install it as /etc/sudoers.d/bhealth-sweep";
    for (List<String> line : commandLines(site)) {
      if (!site.askSudo("sudo", user, line).succeeded()) {
        return Result.fail("no sudo rule lets " + user + " run " + String.join(" ", line), remedy);
      }
    }
    // sudo also lists a command that it would ask a password for, and the hooks' rule asks none.
    boolean needsPassword =
        !user.equals(Machine.ROOT)
            && site.askSudo("sudo", user, List.of()) instanceof Outcome.Exited listing
            && !listing.stdout().contains("!authenticate")
            && !Pattern.compile("NOPASSWD:[^(]*(ibqueryerrors|\\bALL\\b)")
                .matcher(listing.stdout())
                .find();
    return needsPassword
        ? Result.fail("sudo would ask " + user + " for a password to sweep", remedy)
        : Result.ok(user + " may run a sweep's tools through sudo");
  }

  private static List<List<String>> commandLines(Site site) {
    Config config = site.config();
    return new Fabric(config.sweep(), config.diags().binDir(), config.diags().sudo(), site.runner())
        .commandLines();
  }

  private static boolean isSweeping(Site site) {
    Config config = site.config();
    return config.diags().sudo()
        || !config.sweep().equals(ConfigFile.defaults().sweep())
        || lastSweep(site).isPresent();
  }

  private static Optional<SweepRow> lastSweep(Site site) {
    try (Store store = Store.open(site.config().store())) {
      return store.read(tables -> tables.sweeps().latest(1)).stream().findFirst();
    } catch (StoreException toldByTheStoreCheck) {
      return Optional.empty();
    }
  }
}
