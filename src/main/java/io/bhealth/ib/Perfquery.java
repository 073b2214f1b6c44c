package io.bhealth.ib;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.PortName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Clears a local port's error and wait counters, and never its traffic counters. */
public final class Perfquery {
  static final String ERRORS_AND_WAIT = "0x10fff";

  private final Path program;
  private final Runner runner;

  public Perfquery(Path binDir, Runner runner) {
    this.program = binDir.resolve("perfquery");
    this.runner = runner;
  }

  public boolean isInstalled() {
    return Files.isExecutable(program);
  }

  /** Resets the ports side by side. The mask can only be given after a LID. */
  public Map<PortName, Outcome> reset(Map<PortName, Integer> lids, Duration deadline) {
    Map<PortName, CompletableFuture<Outcome>> calls = new TreeMap<>();
    lids.forEach(
        (port, lid) -> {
          Command command = command(port, lid, deadline);
          calls.put(
              port,
              CompletableFuture.supplyAsync(() -> runner.run(command), Perfquery::onNewThread));
        });
    Map<PortName, Outcome> outcomes = new TreeMap<>();
    calls.forEach((port, call) -> outcomes.put(port, call.join()));
    return outcomes;
  }

  private Command command(PortName port, int lid, Duration deadline) {
    String number = Integer.toString(port.number());
    return Command.of(
        List.of(
            program.toString(),
            "-R",
            "-C",
            port.device(),
            "-P",
            number,
            Integer.toString(lid),
            number,
            ERRORS_AND_WAIT),
        deadline);
  }

  private static void onNewThread(Runnable call) {
    Thread thread = new Thread(call, "perfquery");
    thread.setDaemon(true);
    thread.start();
  }
}
