package io.bhealth.setup;

import io.bhealth.ib.RootOnly;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What libexec/bhealth-opensm runs as root. Whoever can change any of it can become root. */
record HelperTree(Path helper) {
  static HelperTree under(Path home) {
    return new HelperTree(home.resolve("libexec/bhealth-opensm"));
  }

  /** The first part that someone other than root could replace. */
  Optional<String> breach() throws IOException {
    for (Path part : parts()) {
      Optional<String> breach = RootOnly.breach(part);
      if (breach.isPresent()) {
        return breach;
      }
    }
    return Optional.empty();
  }

  boolean isFitForSudo() {
    try {
      return breach().isEmpty();
    } catch (IOException incomplete) {
      return false;
    }
  }

  /** Found as the script finds them. */
  private List<Path> parts() throws IOException {
    Path lib = helper.resolveSibling("../lib");
    Path real = lib.toRealPath();
    List<Path> parts =
        new ArrayList<>(List.of(helper, real, lib, real.resolveSibling("libexec/hook-jvm.sh")));
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(real, "*.jar")) {
      jars.forEach(parts::add);
    }
    Path java = real.resolve("java");
    if (Files.exists(java)) {
      parts.add(java);
      Path runtime = java.toRealPath().resolveSibling("../lib").normalize();
      if (Files.exists(runtime)) {
        parts.add(runtime);
      }
    }
    return parts;
  }
}
