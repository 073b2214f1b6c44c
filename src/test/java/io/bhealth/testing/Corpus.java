package io.bhealth.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Other people's captures, read in place beside the checkout. Tests skip where they are absent. */
public final class Corpus {
  private static final Path ROOT = Path.of("../shared/corpus").toAbsolutePath();

  private Corpus() {}

  public static Path path(String relative) {
    assumeTrue(Files.isDirectory(ROOT), "the captures are not at " + ROOT);
    return ROOT.resolve(relative);
  }

  public static String text(String relative) {
    try {
      return new String(Files.readAllBytes(path(relative)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
