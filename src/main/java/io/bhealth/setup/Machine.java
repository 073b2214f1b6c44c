package io.bhealth.setup;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * Where and as whom {@code init} or {@code doctor} runs.
 *
 * @param home the installed tree
 */
public record Machine(Path home, String user, Map<String, String> environment) {
  static final String ROOT = "root";

  public static Machine current(Path home) {
    return new Machine(home, System.getProperty("user.name"), System.getenv());
  }

  boolean isRoot() {
    return user.equals(ROOT);
  }

  Optional<Path> onPath(String program) {
    return Arrays.stream(environment.getOrDefault("PATH", "").split(":"))
        .filter(directory -> directory.startsWith("/"))
        .map(directory -> Path.of(directory, program))
        .filter(Machine::isProgram)
        .findFirst();
  }

  static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  static Optional<UserPrincipal> account(String name) {
    try {
      return Optional.of(
          FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(name));
    } catch (IOException noSuchAccount) {
      return Optional.empty();
    }
  }

  /** The file's owner, unless that is root or cannot be told. */
  static Optional<String> ordinaryOwner(Path file) {
    try {
      return Optional.of(Files.getOwner(file).getName()).filter(name -> !name.equals(ROOT));
    } catch (IOException unknown) {
      return Optional.empty();
    }
  }
}
