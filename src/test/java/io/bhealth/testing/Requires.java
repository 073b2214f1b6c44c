package io.bhealth.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** What a test needs of the machine. Without it the test skips, or in CI fails. */
public final class Requires {
  private Requires() {}

  /** Finds a program on PATH or in the sbin directories. */
  public static Path program(String name) {
    Optional<Path> found =
        Arrays.stream((System.getenv("PATH") + ":/usr/sbin:/sbin").split(":"))
            .map(directory -> Path.of(directory, name))
            .filter(Files::isExecutable)
            .findFirst();
    that(found.isPresent(), name + " is not installed");
    return found.orElseThrow();
  }

  public static void root() {
    that("root".equals(System.getProperty("user.name")), "this test needs root");
  }

  public static void that(boolean met, String otherwise) {
    // The campaigns in examples/ run without JUnit.
    if (met) {
      return;
    }
    if ("true".equals(System.getenv("CI"))) {
      assertTrue(met, otherwise);
    }
    assumeTrue(met, otherwise);
  }
}
