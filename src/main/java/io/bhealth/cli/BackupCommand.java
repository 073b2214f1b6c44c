package io.bhealth.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.bhealth.config.ConfigException;
import io.bhealth.model.Words;
import io.bhealth.store.Backup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Copy the SQLite store consistently, while it is in use.")
final class BackupCommand extends Subcommand {
  private static final List<String> STORE_SUFFIXES =
      List.of("", "-wal", "-shm", "-journal", ".lock");

  @Parameters(paramLabel = "FILE", description = "Where to put the copy.")
  Path file = Path.of("");

  @Option(names = "--force", description = "Replace FILE if it exists.")
  boolean force;

  @Override
  public Integer call() throws ConfigException, IOException {
    String location = invocation.config().store();
    if (location.startsWith("jdbc:")) {
      throw CommandFailure.usage(
          "the store is in PostgreSQL; back it up with `pg_dump --format=custom --file=FILE DATABASE`");
    }
    Path store = Path.of(location);
    if (Files.notExists(store)) {
      throw new CommandFailure("there is no store at " + store + " to copy");
    }
    Path target = target(store.toRealPath());
    Backup.write(store, target, force);
    invocation.message(
        "copied " + store + " to " + target + ", " + Words.bytes(Files.size(target)));
    return 0;
  }

  private Path target(Path store) throws IOException {
    if (Files.isDirectory(file)) {
      throw CommandFailure.usage(file + " is a directory; give the name of a file");
    }
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
      throw new CommandFailure(directory + " is not a directory that you can write to");
    }
    Path target = directory.toRealPath().resolve(file.getFileName());
    boolean exists = Files.exists(target, NOFOLLOW_LINKS);
    if (STORE_SUFFIXES.stream().anyMatch(suffix -> target.toString().equals(store + suffix))
        || (Files.exists(target) && Files.isSameFile(target, store))) {
      throw CommandFailure.usage(file + " belongs to the store itself; give another name");
    }
    if (exists && !Files.isRegularFile(target, NOFOLLOW_LINKS)) {
      throw CommandFailure.usage(file + " is not a regular file; give another name");
    }
    if (exists && !force) {
      throw new CommandFailure(file + " exists; give another name, or --force to replace it");
    }
    if (Files.exists(Path.of(target + "-wal"))) {
      throw new CommandFailure(file + " is a database in use, since it has a -wal file beside it");
    }
    return target;
  }
}
