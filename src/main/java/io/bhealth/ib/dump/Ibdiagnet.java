package io.bhealth.ib.dump;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.ib.FabricException;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.dump.IbdiagnetConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs ibdiagnet in a private directory, which is then removed: a dump holds the M_Keys. */
public final class Ibdiagnet {
  private static final String DUMP = "ibdiagnet2.db_csv";

  private final IbdiagnetConfig config;
  private final Runner runner;

  public Ibdiagnet(IbdiagnetConfig config, Runner runner) {
    this.config = config;
    this.runner = runner;
  }

  /** Throws {@link FabricException} unless it ends in time and leaves a whole dump. */
  public Dump run(Map<String, String> names) throws IOException {
    Path directory = Files.createTempDirectory("bhealth-ibdiagnet");
    try {
      List<String> words =
          new ArrayList<>(
              List.of(
                  config.program().toString(),
                  "--congestion_counters",
                  "-o",
                  directory.toString()));
      words.addAll(config.arguments());
      Outcome outcome = runner.run(Command.of(words, config.timeout()));
      // Its status may only mean that it found faults in the fabric, so the dump decides.
      if (outcome instanceof Outcome.Exited && Files.exists(directory.resolve(DUMP))) {
        return DumpReader.read(directory.resolve(DUMP), names);
      }
      throw new FabricException(
          Files.exists(config.program())
              ? "ibdiagnet left no whole " + DUMP + " (" + outcome.describe() + ")"
              : "there is no " + config.program() + ": install ibutils2, or set ibdiagnet.program");
    } finally {
      try (Stream<Path> files = Files.walk(directory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
