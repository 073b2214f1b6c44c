package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.ib.FabricException;
import io.bhealth.ib.NodeNameMap;
import io.bhealth.ib.dump.DumpReader;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.dump.Imported;
import io.bhealth.poller.DumpFiler;
import io.bhealth.report.json.ImportJson;
import io.bhealth.report.text.ImportText;
import io.bhealth.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ibdiagnet",
    description = "Store a dump as a sweep and congestion counters, and audit its settings.")
final class ImportIbdiagnetCommand extends Subcommand {
  /** No earlier dump can be stored after this one, so a wrong year must not get in. */
  private static final Duration FURTHEST_AHEAD = Duration.ofDays(1);

  @Parameters(paramLabel = "FILE", description = "An ibdiagnet2.db_csv, or its directory.")
  Path path = Path.of("");

  @Option(
      names = "--time",
      paramLabel = "TIME",
      description =
          "When it was taken, such as 2026-01-05T08:00Z (default: its header, or else the file's time).")
  @Nullable String time;

  @Option(
      names = "--name",
      paramLabel = "BASELINE",
      description = "Name its sweep, to compare with later.")
  @Nullable String name;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException, IOException {
    SweepCommand.checkName(name);
    Instant given = time == null ? null : parse(time);
    Config config = invocation.config();
    Path file = Files.isDirectory(path) ? path.resolve("ibdiagnet2.db_csv") : path;
    Instant written = Files.getLastModifiedTime(file).toInstant();
    Dump dump = read(file, config);
    Instant when = given != null ? given : Objects.requireNonNullElse(dump.stated(), written);
    if (when.isAfter(invocation.clock().instant().plus(FURTHEST_AHEAD))) {
      throw new CommandFailure(
          "nothing was stored: the dump's time, "
              + when
              + ", is in the future; give the right one with --time");
    }
    Imported.TimeSource source =
        given != null
            ? Imported.TimeSource.GIVEN
            : dump.stated() != null ? Imported.TimeSource.HEADER : Imported.TimeSource.FILE;
    Imported imported;
    try (Store store = Store.openOrCreate(config.store())) {
      imported =
          new DumpFiler(store.read(tables -> StoredMembers.widen(tables, config)), store)
              .file(dump, when, source, name);
    }
    if (json) {
      invocation.printJson(ImportJson.write(imported));
    } else {
      invocation.out().print(ImportText.of(imported, invocation.style()));
    }
    if (imported.fate() == Imported.Fate.OLDER) {
      invocation.message(
          "not stored: a later dump is. Import dumps oldest first, or correct the time with --time");
    }
    return 0;
  }

  private static Dump read(Path file, Config config) throws IOException {
    try {
      return DumpReader.read(file, NodeNameMap.read(config.sweep().nodeNameMap()));
    } catch (FabricException e) {
      throw new CommandFailure("nothing was stored from " + file + ": " + e.getMessage(), e);
    }
  }

  /** A time without an offset is local. */
  private Instant parse(String text) {
    try {
      return ZonedDateTime.parse(
              text.strip().replace(' ', 'T'),
              DateTimeFormatter.ISO_DATE_TIME.withZone(invocation.clock().getZone()))
          .toInstant();
    } catch (DateTimeParseException e) {
      throw CommandFailure.usage("--time must be a date and time, such as 2026-01-05T08:00Z");
    }
  }
}
