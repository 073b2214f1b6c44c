package io.bhealth.setup;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The set-up under examination, and the means to look at it.
 *
 * @param pollerUser the account that runs, or will run, the poller
 * @param jobUser an ordinary account, whose jobs stand for everyone's
 */
public record Site(
    Config config,
    Path configFile,
    Machine machine,
    Set<Role> roles,
    String pollerUser,
    String jobUser,
    Runner runner,
    Clock clock) {

  /** What the command line said. What it leaves out is worked out. */
  public record Given(Set<Role> roles, @Nullable String pollerUser, @Nullable String jobUser) {}

  private static final Duration COMMAND_DEADLINE = Duration.ofSeconds(10);

  public static Site of(
      Config config, Path configFile, Machine machine, Given given, Runner runner, Clock clock) {
    String pollerUser =
        Optional.ofNullable(given.pollerUser())
            .or(() -> Machine.ordinaryOwner(storeDirectory(config)))
            .or(() -> Machine.ordinaryOwner(config.keyFile()))
            .orElse(machine.user());
    return new Site(
        config,
        configFile,
        machine,
        given.roles().isEmpty() ? rolesOf(config) : given.roles(),
        pollerUser,
        Objects.requireNonNullElse(given.jobUser(), machine.isRoot() ? "nobody" : machine.user()),
        runner,
        clock);
  }

  /** Adapters or samples make an execution host; the store's directory, or neither, the other. */
  private static Set<Role> rolesOf(Config config) {
    if (config.isLoginNode()) {
      return Set.of(Role.LOGIN);
    }
    Set<Role> roles = EnumSet.noneOf(Role.class);
    if (hasEntries(config.host().infinibandPath()) || hasEntries(config.host().stateDir())) {
      roles.add(Role.EXECUTION);
    }
    if (roles.isEmpty() || Files.isDirectory(storeDirectory(config))) {
      roles.add(Role.MANAGEMENT);
    }
    return roles;
  }

  private static boolean hasEntries(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.findAny().isPresent();
    } catch (IOException e) {
      return Files.isDirectory(directory);
    }
  }

  static Path storeDirectory(Config config) {
    return Path.of(Store.isUrl(config.store()) ? ConfigFile.defaults().store() : config.store())
        .resolveSibling("");
  }

  boolean is(Role role) {
    return roles.contains(role);
  }

  /** Empty if this account cannot read it, or it is no good: the key's check says which. */
  Optional<SiteKey> key() {
    try {
      return Optional.of(SiteKey.read(config.keyFile()));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Empty without the key, too. */
  Optional<Spool> spool() {
    return key().flatMap(key -> config.spool().map(directory -> new Spool(directory, key)));
  }

  Outcome run(List<String> arguments) {
    return runner.run(Command.of(arguments, COMMAND_DEADLINE));
  }

  /** Only root can ask about another account. */
  boolean canAskAbout(String user) {
    return machine.isRoot() || user.equals(machine.user());
  }

  /** Asks sudo whether an account may run a command; with none, for all its rules. */
  Outcome askSudo(String sudo, String user, List<String> command) {
    List<String> about = machine.isRoot() ? List.of("-U", user) : List.of();
    return run(Stream.of(List.of(sudo, "-n", "-l"), about, command).flatMap(List::stream).toList());
  }

  /**
   * Whether an account passes {@code test FLAG PATH}, which takes in ACLs, the directories above
   * and the file server's view. Empty if it cannot be tried: only root can ask for another.
   */
  Optional<Boolean> may(String user, String flag, Path path) {
    List<String> words = new ArrayList<>();
    if (!user.equals(machine.user())) {
      if (!machine.isRoot() || Machine.account(user).isEmpty()) {
        return Optional.empty();
      }
      words.addAll(List.of("/sbin/runuser", "-u", user, "--"));
    }
    words.addAll(List.of("/usr/bin/test", flag, path.toString()));
    return run(words) instanceof Outcome.Exited exited
            && (exited.status() == 0 || (exited.status() == 1 && exited.stderr().isBlank()))
        ? Optional.of(exited.status() == 0)
        : Optional.empty();
  }

  boolean mayNot(String user, String flag, Path path) {
    return !may(user, flag, path).orElse(true);
  }
}
