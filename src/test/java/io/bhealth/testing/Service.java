package io.bhealth.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A built command that keeps running, with its log in a file. Closing kills it. */
public final class Service implements AutoCloseable {
  private final Process process;
  private final Path log;

  public Service(List<String> command, Path log) throws IOException {
    this(command, Map.of("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1"), log);
  }

  public Service(List<String> command, Map<String, String> environment, Path log)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    this.log = log;
    this.process = builder.start();
  }

  public String said() throws IOException {
    return Files.readString(log);
  }

  /** Waits for a line, and gives its first group if the pattern has one. */
  public String await(String regex) throws Exception {
    Pattern pattern = Pattern.compile(regex);
    Wait.until(() -> pattern.matcher(said()).find(), this::said);
    Matcher line = pattern.matcher(said());
    return line.find() ? line.group(line.groupCount()) : "";
  }

  public long pid() {
    return process.pid();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
