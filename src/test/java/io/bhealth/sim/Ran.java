package io.bhealth.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** How one of the built commands ended. */
public record Ran(List<String> command, int exit, String stdout, String stderr) {
  private static final Duration DEADLINE = Duration.ofMinutes(2);

  /** Runs a command to its end, with these variables added to the environment. */
  public static Ran run(List<String> command, Map<String, String> environment) {
    try {
      Path out = Files.createTempFile("bhealth-sim", ".out");
      Path err = Files.createTempFile("bhealth-sim", ".err");
      try {
        ProcessBuilder builder =
            new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        if (!process.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS)) {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          process.destroyForcibly();
          throw new IllegalStateException(command + " did not end: " + SimFiles.read(err));
        }
        return new Ran(command, process.exitValue(), SimFiles.read(out), SimFiles.read(err));
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Insists on exit code 0. */
  public Ran ok() {
    if (exit != 0) {
      throw new IllegalStateException(toString());
    }
    return this;
  }

  public JsonNode json() {
    try {
      return new ObjectMapper().readTree(stdout);
    } catch (IOException e) {
      throw new UncheckedIOException(toString(), e);
    }
  }
}
