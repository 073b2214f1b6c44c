package io.bhealth.cli;

import io.bhealth.exec.Workers;
import io.bhealth.store.Store;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** Runs the usual commands on a scratch configuration, so that their classes can be archived. */
public final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of("poll --once", "job 1", "job 1 --json", "jobs", "hosts", "hosts --json", "actions");

  private Rehearsal() {}

  /** Takes the configuration file. */
  public static void main(String[] arguments) {
    Workers.start(Store::warmUp);
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    for (String command : COMMANDS) {
      String[] line =
          Stream.concat(Stream.of("--config", arguments[0]), Stream.of(command.split(" ")))
              .toArray(String[]::new);
      Main.run(line, nowhere, nowhere, Clock.system(ZoneId.systemDefault()));
    }
    System.exit(0);
  }
}
