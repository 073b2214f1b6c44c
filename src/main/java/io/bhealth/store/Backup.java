package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import org.sqlite.SQLiteConfig;

/**
 * Copies a SQLite store of any version as it is at one moment, while the poller goes on writing.
 */
public final class Backup {
  private static final int BUSY_TIMEOUT_MILLIS = 20_000;

  private Backup() {}

  /** The copy appears whole, checked and on disk, or not at all. It has the store's mode. */
  public static void write(Path store, Path target, boolean replace) throws IOException {
    Path directory = requireNonNull(target.toAbsolutePath().getParent());
    Path partial = Files.createTempFile(directory, ".bhealth-backup-", "");
    partial.toFile().deleteOnExit();
    Function<SQLException, StoreException> failure =
        e ->
            new StoreException(
                "cannot copy the store " + store + " to " + target + ": " + e.getMessage(), e);
    try {
      try (Sql original = new Sql(open(store), failure)) {
        original.execute("VACUUM INTO ?", partial.toString());
      }
      try (Sql copy = new Sql(open(partial), failure)) {
        String health = copy.one("PRAGMA quick_check(1)", Sql.TEXT);
        if (!health.equals("ok")) {
          throw new StoreException("the copy of " + store + " is damaged: " + health, null);
        }
      }
      Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(store));
      sync(partial);
      if (replace) {
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        Files.move(partial, target);
      }
      sync(directory);
    } catch (SQLException e) {
      throw failure.apply(e);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private static Connection open(Path file) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.setReadOnly(true);
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
