package io.bhealth.setup;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a new set-up keeps things, and who runs its poller.
 *
 * @param trial whether it is for trying bhealth on one machine, with everything in its directory
 */
public record Layout(
    Path directory,
    Path spool,
    Path store,
    Path stateDir,
    String pollerUser,
    LsfInstall lsf,
    boolean trial) {

  /** What was asked for on the command line. Null leaves the choice to {@link #plan}. */
  public record Wishes(
      Path directory,
      @Nullable Path spool,
      @Nullable Path store,
      @Nullable Path stateDir,
      @Nullable String pollerUser) {}

  private static final List<String> SYSTEM_DIRECTORIES = List.of("/etc", "/opt", "/usr");

  /** A directory of the system's, or anything on a shared file system, means a cluster. */
  public static Layout plan(Wishes wishes, Machine machine) throws SetupException {
    Path directory = absolute(wishes.directory());
    Path spool = absolute(Objects.requireNonNullElse(wishes.spool(), directory.resolve("spool")));
    boolean trial =
        SYSTEM_DIRECTORIES.stream().noneMatch(directory::startsWith)
            && Disks.sharedType(directory).isEmpty()
            && Disks.sharedType(spool).isEmpty();
    Config defaults = ConfigFile.defaults();
    Path store = trial ? directory.resolve("store/bhealth.db") : Path.of(defaults.store());
    Path stateDir = trial ? directory.resolve("state") : defaults.host().stateDir();
    LsfInstall lsf = LsfInstall.detect(machine);
    return new Layout(
        directory,
        spool,
        absolute(Objects.requireNonNullElse(wishes.store(), store)),
        absolute(Objects.requireNonNullElse(wishes.stateDir(), stateDir)),
        pollerUser(wishes.pollerUser(), machine, lsf),
        lsf,
        trial);
  }

  Path configFile() {
    return directory.resolve("bhealth.yaml");
  }

  Path keyFile() {
    return directory.resolve("bhealth.key");
  }

  Path pollerDropIn() {
    return directory.resolve("bhealth-poll.conf");
  }

  Path sweepRule() {
    return directory.resolve("sudoers-sweep");
  }

  Path storeDirectory() {
    return requireNonNull(store.getParent());
  }

  private static String pollerUser(@Nullable String asked, Machine machine, LsfInstall lsf)
      throws SetupException {
    if (asked == null) {
      return machine.isRoot() ? lsf.administrator().orElse(Machine.ROOT) : machine.user();
    }
    if (Machine.account(asked).isEmpty()) {
      throw new SetupException("--poller-user: there is no account named " + asked);
    }
    if (!machine.isRoot() && !asked.equals(machine.user())) {
      throw new SetupException("the key must belong to " + asked + ": run init as them or as root");
    }
    return asked;
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
