package io.bhealth.logs;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Positions on disk, which one process at a time may use. A crash leaves the old or the new. */
public final class PositionsFile implements Closeable {
  private final Path file;
  private final FileChannel lock;
  private final Positions positions;

  private PositionsFile(Path file, FileChannel lock, Positions positions) {
    this.file = file;
    this.lock = lock;
    this.positions = positions;
  }

  public static PositionsFile open(Path file) throws IOException {
    Path directory = file.toAbsolutePath().getParent();
    if (directory == null || Files.isDirectory(file)) {
      throw new IOException(file + " is a directory; name a file for the positions");
    }
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    FileChannel lock =
        FileChannel.open(
            Path.of(file + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (lock.tryLock() == null) {
        throw new IOException(
            "another `bhealth logs` is using " + file + "; give this one its own --positions FILE");
      }
      return new PositionsFile(file, lock, read(file));
    } catch (IOException e) {
      lock.close();
      throw e;
    }
  }

  private static Positions read(Path file) throws IOException {
    try {
      return Files.exists(file) && Files.size(file) > 0
          ? Positions.fromJson(Files.readAllBytes(file))
          : new Positions();
    } catch (IllegalArgumentException e) {
      throw new IOException(
          "cannot use the positions in "
              + file
              + ": "
              + e.getMessage()
              + "; remove it to print every log from its start",
          e);
    }
  }

  public Positions positions() {
    return positions;
  }

  public void save() throws IOException {
    if (positions.takeChange()) {
      Path fresh = Path.of(file + ".new");
      Files.write(
          fresh,
          positions.toJson(),
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.WRITE,
          StandardOpenOption.DSYNC);
      Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
