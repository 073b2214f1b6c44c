package io.bhealth.faults;

import static java.util.Objects.requireNonNull;

import io.bhealth.testing.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A built command, in a session of its own so that whatever it leaves behind can be found, and
 * killed with SIGKILL.
 */
final class Victim implements AutoCloseable {
  /** Sessions of their own escape a Ctrl-C, and a poller would go on for ever. */
  private static final Set<Victim> LIVE = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> LIVE.forEach(Victim::killAll)));
  }

  private final Process process;
  private final Path log;

  Victim(List<String> command, Map<String, String> environment, Path log) throws IOException {
    List<String> words = new ArrayList<>(List.of("setsid"));
    words.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    this.log = log;
    this.process = builder.start();
    LIVE.add(this);
    process.getOutputStream().close();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  String said() throws IOException {
    return Files.readString(log);
  }

  /** Waits for the JVM beneath the scripts. Empty if the command ends first. */
  Optional<ProcessHandle> jvm() throws InterruptedException {
    while (process.isAlive()) {
      Optional<ProcessHandle> found = jvmFrom(Long.toString(process.pid()));
      if (found.isPresent()) {
        return found;
      }
      Thread.sleep(20);
    }
    return Optional.empty();
  }

  /** The exit code, once its orphans have ended too. */
  int exit() throws Exception {
    if (!process.waitFor(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw new IllegalStateException("it did not end: " + said());
    }
    Wait.until("the end of the orphans", () -> session().isEmpty());
    return process.exitValue();
  }

  /** Kills its children too, as systemd does when a service dies. */
  void killAll() {
    process.destroyForcibly().onExit().join();
    session().forEach(ProcessHandle::destroyForcibly);
  }

  private List<ProcessHandle> session() {
    List<ProcessHandle> members = new ArrayList<>();
    for (String pid : requireNonNull(new File("/proc").list())) {
      String stat = Character.isDigit(pid.charAt(0)) ? proc(pid + "/stat") : "";
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 5);
      if (fields.length == 5
          && !fields[0].equals("Z")
          && Long.parseLong(fields[3]) == process.pid()) {
        ProcessHandle.of(Long.parseLong(pid)).ifPresent(members::add);
      }
    }
    return members;
  }

  private static Optional<ProcessHandle> jvmFrom(String pid) {
    if (proc(pid + "/comm").equals("java")) {
      return ProcessHandle.of(Long.parseLong(pid));
    }
    return Stream.of(proc(pid + "/task/" + pid + "/children").split(" "))
        .filter(child -> !child.isEmpty())
        .flatMap(child -> jvmFrom(child).stream())
        .findFirst();
  }

  private static String proc(String file) {
    try {
      return Files.readString(Path.of("/proc", file), StandardCharsets.ISO_8859_1).strip();
    } catch (IOException ended) {
      return "";
    }
  }

  @Override
  public void close() {
    killAll();
    LIVE.remove(this);
  }
}
