package io.bhealth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.config.ConfigException;
import io.bhealth.logs.LogDirectory;
import io.bhealth.logs.LogEntry;
import io.bhealth.logs.LogReader;
import io.bhealth.logs.Positions;
import io.bhealth.logs.PositionsFile;
import io.bhealth.report.json.JsonOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "logs", description = "Print LSF's daemon logs and jobs' output as JSON lines.")
final class LogsCommand extends Subcommand {
  private static final long PAUSE_MILLIS = 500;
  private static final long LONGEST_PAUSE_MILLIS = 3000;
  private static final long STOP_SECONDS = 20;

  private final CountDownLatch stopAsked = new CountDownLatch(1);
  private final CountDownLatch stopped = new CountDownLatch(1);

  @Parameters(
      paramLabel = "PATH",
      description = "Log files, or directories of them (default: LSF_LOGDIR of lsf.conf).")
  List<Path> named = new ArrayList<>();

  @Option(
      names = {"-f", "--follow"},
      description = "Keep printing new lines, from where the last run stopped.")
  boolean follow;

  @Option(
      names = "--positions",
      paramLabel = "FILE",
      description =
          "Where to remember what was printed (default with --follow: in ~/.local/state/bhealth).")
  @Nullable Path positionsFile;

  @Option(
      names = "--service",
      paramLabel = "NAME",
      description = "The service field (default: ibm_spectrum_lsf).")
  String service = LogEntry.SOURCE;

  @Option(names = "--json", description = "Print JSON lines, as it does anyway.")
  boolean json;

  @Override
  public Integer call() throws ConfigException, IOException, InterruptedException {
    List<Path> paths =
        named.isEmpty()
            ? List.of(LogDirectory.find(invocation.configOrDefaults().lsf(), System.getenv()))
            : named;
    paths.forEach(this::check);
    if (!follow && positionsFile == null) {
      return print(paths, LogReader.Mode.ONCE, null);
    }
    try (PositionsFile saved =
        PositionsFile.open(positionsFile == null ? defaultPositions(paths) : positionsFile)) {
      Runtime.getRuntime().addShutdownHook(new Thread(this::stopAfterThisPass));
      return print(paths, follow ? LogReader.Mode.FOLLOW : LogReader.Mode.CATCH_UP, saved);
    } finally {
      stopped.countDown();
    }
  }

  private void check(Path path) {
    if (!Files.exists(path)) {
      if (!follow) {
        throw new CommandFailure(path + ": no such file or directory");
      }
      invocation.message("waiting for " + path + " to appear");
    } else if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
      throw CommandFailure.usage(path + " is neither a regular file nor a directory");
    }
  }

  private int print(List<Path> paths, LogReader.Mode mode, @Nullable PositionsFile saved)
      throws IOException, InterruptedException {
    Positions positions = saved == null ? new Positions() : saved.positions();
    try (LogReader reader =
        new LogReader(
            paths,
            mode,
            positions,
            invocation.clock(),
            entry -> JsonOutput.writeLine(entry.json(service), invocation.out()),
            invocation::message)) {
      boolean more;
      long pause;
      do {
        long began = System.nanoTime();
        more = reader.pass();
        // This flushes. Lines that nobody took must be printed again by the next run.
        if (invocation.out().checkError()) {
          return follow ? 1 : 0;
        }
        if (saved != null) {
          saved.save();
        }
        // A large directory is looked at less often, to leave the core and the file server to LSF.
        long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
        pause = Math.min(LONGEST_PAUSE_MILLIS, Math.max(PAUSE_MILLIS, took * 10));
      } while ((more || follow) && !stopAsked.await(more ? 0 : pause, TimeUnit.MILLISECONDS));
      return reader.hadTrouble() ? 1 : 0;
    }
  }

  private void stopAfterThisPass() {
    stopAsked.countDown();
    try {
      if (!stopped.await(STOP_SECONDS, TimeUnit.SECONDS)) {
        invocation.message("stopped in mid-pass; the next run may repeat its lines");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** One for each set of paths, so that followers of different logs do not meet. */
  private static Path defaultPositions(List<Path> paths) {
    String key =
        paths.stream()
            .map(path -> path.toAbsolutePath().normalize().toString())
            .sorted()
            .distinct()
            .collect(Collectors.joining("\0"));
    String state = System.getenv().getOrDefault("XDG_STATE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return (state.isEmpty() ? Path.of(home, ".local/state") : Path.of(state))
        .resolve("bhealth/logs-" + UUID.nameUUIDFromBytes(key.getBytes(UTF_8)) + ".json");
  }
}
