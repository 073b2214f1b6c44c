package io.bhealth.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.PumpStreamHandler;

/** One run of a command: the thread that waits for it, and the means to end it early. */
final class Child extends DefaultExecutor {
  private final Command command;
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private final CompletableFuture<Process> process = new CompletableFuture<>();

  // The builder, which replaces this constructor, cannot give us the process to kill.
  @SuppressWarnings("deprecation")
  Child(Command command) {
    this.command = command;
  }

  CompletableFuture<Outcome> start(int outputLimit) {
    Workers.startThread("bhealth-child", () -> outcome.complete(runToEnd(outputLimit)));
    return outcome;
  }

  /** Kills the child and its descendants: now, or as soon as it has started. */
  void kill() {
    var unused = process.thenAccept(started -> killTree(started.toHandle()));
  }

  private static void killTree(ProcessHandle root) {
    // Listed first, since orphans are no longer descendants. Killed last, so that a script does
    // not go on to its next line. A handle, unlike a Process, does not wait to close the pipes.
    List<ProcessHandle> descendants = root.descendants().toList();
    root.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private Outcome runToEnd(int outputLimit) {
    Runnable overflow =
        () ->
            outcome.complete(new Outcome.Failed("wrote more than " + (outputLimit >> 20) + " MB"));
    Capture stdout = new Capture(outputLimit, overflow);
    Capture stderr = new Capture(outputLimit, overflow);
    InputStream stdin =
        command.input().isEmpty()
            ? null
            : new ByteArrayInputStream(command.input().getBytes(UTF_8));
    setStreamHandler(new PumpStreamHandler(stdout, stderr, stdin));
    setExitValues(null);
    try {
      int status = execute(new Verbatim(command.arguments()), command.environment());
      return new Outcome.Exited(status, stdout.text(), stderr.text());
    } catch (IOException | IllegalArgumentException e) {
      return new Outcome.Failed(String.valueOf(e.getMessage()), process.isDone());
    }
  }

  @Override
  protected Process launch(CommandLine line, Map<String, String> environment, Path directory)
      throws IOException {
    Process started = super.launch(line, environment, directory);
    process.complete(started);
    return started;
  }

  /** CommandLine would trim arguments and turn a backslash in the program's path into a slash. */
  private static final class Verbatim extends CommandLine {
    private final List<String> words;

    Verbatim(List<String> words) {
      super(words.get(0));
      this.words = words;
    }

    @Override
    public String[] toStrings() {
      return words.toArray(String[]::new);
    }
  }
}
