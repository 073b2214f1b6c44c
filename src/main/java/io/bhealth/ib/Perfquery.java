package io.bhealth.ib;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import io.bhealth.model.ResetScope;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Clears a local port's error and wait counters, and never its traffic counters. */
public final class Perfquery {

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
    return reset(lids, port -> ResetScope.ERRORS_AND_WAIT, deadline);
  }

  @Internal
  public Map<PortName, Outcome> reset(
      Map<PortName, Integer> lids, Function<PortName, ResetScope> scopes, Duration deadline) {
    Map<PortName, CompletableFuture<Outcome>> calls = new TreeMap<>();
    lids.forEach(
        (port, lid) -> {
          Command command = command(port, lid, scopes.apply(port), deadline);
          calls.put(
              port,
              CompletableFuture.supplyAsync(() -> runner.run(command), Perfquery::onNewThread));
        });
    Map<PortName, Outcome> outcomes = new TreeMap<>();
    calls.forEach((port, call) -> outcomes.put(port, call.join()));
    return outcomes;
  }

  private Command command(PortName port, int lid, ResetScope scope, Duration deadline) {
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
            scope.mask()),
        deadline);
  }

  private static void onNewThread(Runnable call) {
    Thread thread = new Thread(call, "perfquery");
    thread.setDaemon(true);
    thread.start();
  }
}
