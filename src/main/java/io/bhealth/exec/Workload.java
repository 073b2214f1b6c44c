package io.bhealth.exec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program that runs for minutes while a person watches, which a {@link Runner} cannot offer: its
 * output is passed on as it comes, and it is asked to stop before it is killed. It gets a session
 * of its own, by which even the children that it has orphaned are found.
 */
public final class Workload implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(3);
  private static final long RETRY_MILLIS = 50;

  private final Process process;
  private final Thread relay;

  private Workload(Process process, Consumer<String> output) {
    this.process = process;
    this.relay = Workers.startThread("bhealth-load", () -> relay(process, output));
  }

  /**
   * Starts a program with an empty stdin.
   *
   * @param user whom root is to run it as; null for this process's own user
   * @param output gets each line of its stdout and stderr
   */
  public static Workload start(
      List<String> arguments, @Nullable String user, Consumer<String> output) throws IOException {
    List<String> command = new ArrayList<>(List.of("/usr/bin/setsid", "--"));
    if (user != null) {
      command.addAll(List.of("/sbin/runuser", "-u", user, "--"));
    }
    command.addAll(arguments);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    process.getOutputStream().close();
    return new Workload(process, output);
  }

  /** Its exit status, if it ends within that time. */
  public OptionalInt await(Duration patience) throws InterruptedException {
    return process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)
        ? OptionalInt.of(process.exitValue())
        : OptionalInt.empty();
  }

  /** Stops whatever is left of it. */
  @Override
  public void close() {
    Set<ProcessHandle> members = members();
    members.forEach(ProcessHandle::destroy);
    long end = System.nanoTime() + GRACE.toNanos();
    try {
      while (members.stream().anyMatch(Workload::isRunning) && System.nanoTime() - end < 0) {
        Thread.sleep(RETRY_MILLIS);
      }
      relay.join(RETRY_MILLIS * 4);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      members.addAll(members());
      members.forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** The program comes first, so that a script does not go on to its next line. */
  private Set<ProcessHandle> members() {
    Set<ProcessHandle> members = new LinkedHashSet<>(List.of(process.toHandle()));
    if (process.isAlive()) {
      process.descendants().forEach(members::add);
    }
    String session = Long.toString(process.pid());
    ProcessHandle.allProcesses()
        .filter(other -> status(other).skip(3).limit(1).anyMatch(session::equals))
        .forEach(members::add);
    return members;
  }

  /** A zombie is alive to Java. */
  private static boolean isRunning(ProcessHandle member) {
    return member.isAlive() && status(member).limit(1).noneMatch("Z"::equals);
  }

  /** State, parent, group, session and so on; nothing for a process that has gone. */
  private static Stream<String> status(ProcessHandle member) {
    try {
      String stat = Files.readString(Path.of("/proc/" + member.pid() + "/stat"), ISO_8859_1);
      return Arrays.stream(stat.substring(stat.lastIndexOf(')') + 1).strip().split(" "));
    } catch (IOException gone) {
      return Stream.empty();
    }
  }

  private static void relay(Process process, Consumer<String> output) {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        output.accept(line);
      }
    } catch (IOException e) {
      output.accept("the rest of the output is lost: " + e.getMessage());
    }
  }
}
