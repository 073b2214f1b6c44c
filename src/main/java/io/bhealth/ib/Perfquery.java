package io.bhealth.ib;

import io.bhealth.exec.Background;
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
    Map<PortName, Background<Outcome>> calls = new TreeMap<>();
    lids.forEach(
        (port, lid) ->
            calls.put(port, Background.start(() -> runner.run(command(port, lid, deadline)))));
    Map<PortName, Outcome> outcomes = new TreeMap<>();
    calls.forEach((port, call) -> outcomes.put(port, call.result()));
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
}
