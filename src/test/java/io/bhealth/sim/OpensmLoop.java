package io.bhealth.sim;

import io.bhealth.testing.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The real OpenSM under a shell loop, which is the main process of Red Hat's unit. */
public final class OpensmLoop implements AutoCloseable {
  public final Process shell;
  public final ProcessHandle daemon;
  private final Path out;

  public OpensmLoop(Ibsim fabric, Path conf) throws Exception {
    out = fabric.binDir().resolveSibling("opensm.out");
    Path log = Files.writeString(out.resolveSibling("opensm.log"), "");
    shell =
        new ProcessBuilder(
                "env",
                "--default-signal=HUP",
                "bash",
                "-c",
                "while true; do \"$@\"; sleep 30; done",
                "opensm-launch",
                fabric.binDir().resolve("opensm").toString(),
                "-d2",
                "-f",
                log.toString(),
                "-F",
                conf.toString())
            .redirectErrorStream(true)
            .redirectOutput(out.toFile())
            .start();
    try {
      Wait.until(() -> Files.readString(log).contains("SUBNET UP"), () -> Files.readString(out));
      daemon = shell.children().findFirst().orElseThrow();
    } catch (Exception | AssertionError e) {
      stopShell();
      throw e;
    }
  }

  /** Waits until OpenSM has said so often that it took a value, such as {@code name = 2}. */
  public void awaitLoaded(String option, int times) throws Exception {
    Pattern line = Pattern.compile("Loading Cached Option:" + option + "\\b");
    Wait.until(
        () -> line.matcher(Files.readString(out)).results().count() >= times,
        () -> Files.readString(out));
  }

  @Override
  public void close() {
    stopShell();
    daemon.destroyForcibly();
  }

  private void stopShell() {
    var children = shell.children().toList();
    shell.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
