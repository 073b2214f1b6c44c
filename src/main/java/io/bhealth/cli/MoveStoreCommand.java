package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.model.Words;
import io.bhealth.poller.PollerLock;
import io.bhealth.store.Move;
import io.bhealth.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "move-store",
    description = "Copy a SQLite store, whole, into the empty PostgreSQL store that is configured.")
final class MoveStoreCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The SQLite store. It is left as it is.")
  private String file = "";

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() throws ConfigException, IOException {
    String target = invocation.config().store();
    if (!Store.isUrl(target) || Store.isUrl(file)) {
      throw CommandFailure.usage(
          "set `store` to the jdbc:postgresql: URL first, and give the SQLite file as FILE");
    }
    if (!Files.isRegularFile(Path.of(file))) {
      throw new CommandFailure("there is no store at " + file);
    }
    Map<String, Long> rows;
    PollerLock poller = PollerLock.acquire(file).orElseThrow(() -> busy("a poller"));
    try (poller) {
      PollerLock sweep = PollerLock.forSweep(file).orElseThrow(() -> busy("a sweep"));
      try (sweep;
          Store store = Store.open(file)) {
        rows = Move.copy(store, target);
      }
    }
    if (json) {
      invocation.printJson(Map.of("rows", rows));
    } else {
      long total = rows.values().stream().mapToLong(Long::longValue).sum();
      invocation
          .out()
          .printf(
              "Moved %s of %s into %s.%n",
              Words.count(total, "row"), Words.count(rows.size(), "table"), Store.nameOf(target));
    }
    return 0;
  }

  private CommandFailure busy(String what) {
    return new CommandFailure(what + " is running on " + file + "; stop it first");
  }
}
