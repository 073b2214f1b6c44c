package io.bhealth.setup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The LSF that the caller's shell is set up for. The poller's service will have no such shell. */
record LsfInstall(@Nullable Path confDir, @Nullable Path profile, @Nullable Path binDir) {
  static LsfInstall detect(Machine machine) {
    Optional<Path> confDir =
        Optional.ofNullable(machine.environment().get("LSF_ENVDIR"))
            .map(Path::of)
            .filter(Path::isAbsolute);
    Optional<Path> profile = confDir.map(dir -> dir.resolve("profile.lsf")).filter(Files::exists);
    Path binDir =
        profile.isPresent() ? null : machine.onPath("lsid").map(Path::getParent).orElse(null);
    return new LsfInstall(confDir.orElse(null), profile.orElse(null), binDir);
  }

  boolean found() {
    return profile != null || binDir != null;
  }

  /** A guess, which {@code doctor} puts to LSF: whoever owns its configuration. */
  Optional<String> administrator() {
    return Optional.ofNullable(confDir)
        .flatMap(dir -> Machine.ordinaryOwner(dir.resolve("lsf.conf")))
        .or(() -> Machine.account("lsfadmin").map(account -> account.getName()));
  }
}
