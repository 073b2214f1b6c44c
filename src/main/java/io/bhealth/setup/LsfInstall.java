package io.bhealth.setup;

import io.bhealth.exec.Runner;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.LsfConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The LSF that the caller's shell is set up for. The poller's service will have no such shell. */
record LsfInstall(@Nullable Path confDir, @Nullable Path profile, @Nullable Path binDir) {
  private static final String IBM_PROFILE = "profile.lsf";
  private static final List<String> PROFILES = List.of(IBM_PROFILE, "volclava.sh", "openlava.sh");
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  static LsfInstall detect(Machine machine) {
    Optional<Path> confDir =
        Optional.ofNullable(machine.environment().get("LSF_ENVDIR"))
            .map(Path::of)
            .filter(Path::isAbsolute);
    Optional<Path> profile =
        confDir.stream()
            .flatMap(dir -> PROFILES.stream().map(dir::resolve))
            .filter(Files::exists)
            .findFirst();
    Path binDir =
        profile.isPresent() ? null : machine.onPath("lsid").map(Path::getParent).orElse(null);
    return new LsfInstall(confDir.orElse(null), profile.orElse(null), binDir);
  }

  boolean found() {
    return profile != null || binDir != null;
  }

  /** As {@code lsid} says, or else as the profile's name does. */
  Optional<Dialect> dialect(Runner runner) {
    if (!found()) {
      return Optional.empty();
    }
    LsfConfig config = new LsfConfig(binDir, profile, PATIENCE, PATIENCE, PATIENCE, null);
    try {
      return Optional.of(new LsfCommands(config, runner).identify().dialect());
    } catch (LsfException down) {
      return Optional.ofNullable(profile)
          .map(file -> file.endsWith(IBM_PROFILE) ? Dialect.IBM : Dialect.LAVA);
    }
  }

  /** A guess, which {@code doctor} puts to LSF: whoever owns its configuration. */
  Optional<String> administrator() {
    return Optional.ofNullable(confDir)
        .flatMap(dir -> Machine.ordinaryOwner(dir.resolve("lsf.conf")))
        .or(() -> Machine.account("lsfadmin").map(account -> account.getName()));
  }
}
