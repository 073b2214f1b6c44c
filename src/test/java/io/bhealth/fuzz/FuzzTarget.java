package io.bhealth.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * A parser under fuzzing. It may refuse its input in the way that its callers expect; any other
 * exception is a finding.
 *
 * @param seeds sound inputs to start from
 */
public record FuzzTarget(String name, Callable<List<byte[]>> seeds, Parser parser) {
  /** Takes any bytes. */
  public interface Parser {
    void parse(byte[] input) throws Exception;
  }

  public static FuzzTarget ofText(String name, Callable<List<String>> seeds, Parser parser) {
    return new FuzzTarget(
        name, () -> seeds.call().stream().map(seed -> seed.getBytes(UTF_8)).toList(), parser);
  }

  /** The captures in a folder of the corpus, or beneath it, whose names match. */
  public static List<String> captures(String folder, String regex) throws IOException {
    try (Stream<Path> files = Files.walk(Corpus.path(folder))) {
      return files
          .filter(file -> Files.isRegularFile(file) && file.getFileName().toString().matches(regex))
          .sorted()
          .map(file -> Corpus.text(file.toString()))
          .toList();
    }
  }
}
