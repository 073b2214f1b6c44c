package io.bhealth.host;

import io.bhealth.model.FileProblems;
import io.bhealth.model.json.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The files in {@code state_dir}. The state is replaced whole, under one lock, and anyone may read
 * it. A process must use a single instance for a directory: closing any other handle on the lock
 * file would drop its lock.
 */
final class StateDirectory {
  private static final long RETRY_MILLIS = 5;

  /** Spares the agent from parsing a file that nobody else has written since. */
  record Saved(ByteBuffer json, HostState written, HostState state) {}

  private static final Duration LONGEST_UNWRITTEN = Duration.ofMinutes(1);

  private final Path directory;
  private final Path stateFile;
  private final Path next;
  private final Semaphore turn = new Semaphore(1, true);
  private volatile @Nullable Saved saved;

  StateDirectory(Path directory) {
    this.directory = directory;
    this.stateFile = directory.resolve("state.json");
    this.next = directory.resolve("state.json.new");
  }

  Path outbox() {
    return directory.resolve("outbox");
  }

  /** Makes whatever is missing, and waits for the lock. */
  Closeable lock(Duration patience) throws IOException {
    Deadline deadline = Deadline.after(patience);
    try {
      if (!turn.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
        throw busy();
      }
      FileChannel channel = null;
      boolean locked = false;
      try {
        channel = FileChannel.open(prepare(), StandardOpenOption.WRITE);
        while (channel.tryLock() == null) {
          if (deadline.left().isZero()) {
            throw busy();
          }
          Thread.sleep(RETRY_MILLIS);
        }
        locked = true;
        FileChannel held = channel;
        return () -> unlock(held);
      } finally {
        if (!locked) {
          unlock(channel);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + directory);
    }
  }

  /**
   * The state, if there is one.
   *
   * @throws IllegalArgumentException if it is damaged
   */
  Optional<HostState> read() throws IOException {
    try {
      byte[] json = Files.readAllBytes(stateFile);
      Saved last = saved;
      if (last != null && last.json().equals(ByteBuffer.wrap(json))) {
        return Optional.of(last.state());
      }
      saved = null;
      return Optional.of(HostStateJson.read(Json.read(json)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  boolean beginsWith(String text) throws IOException {
    try (InputStream json = Files.newInputStream(stateFile)) {
      return new String(json.readNBytes(text.length()), StandardCharsets.UTF_8).equals(text);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  Path setStateAside() throws IOException {
    return Files.move(
        stateFile, directory.resolve("state.json.unusable"), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Outlasts a power cut, after which an older state would hand out a sequence number again. */
  void save(HostState state) throws IOException {
    replaceWith(draft(state));
  }

  /** The slow half of {@link #save}, which changes nothing that is ever read. */
  Saved draft(HostState state) throws IOException {
    Files.deleteIfExists(next);
    byte[] json = Json.write(HostStateJson.write(state));
    try (FileChannel file =
        FileChannel.open(next, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      ByteBuffer bytes = ByteBuffer.wrap(json);
      while (bytes.hasRemaining()) {
        file.write(bytes);
      }
      file.force(false);
    } catch (IOException e) {
      throw FileProblems.about(next, e);
    }
    return new Saved(ByteBuffer.wrap(json), state, state);
  }

  void replaceWith(Saved drafted) throws IOException {
    saved = null;
    Files.move(next, stateFile, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(directory)) {
      folder.force(false);
    }
    saved = drafted;
  }

  /**
   * Saves a state that has no news, but writes at most once a minute. Whoever goes on from the file
   * instead only finds that sample not taken.
   */
  void saveQuiet(HostState state) throws IOException {
    Saved last = saved;
    // A state that owes a record may hold the mark of a reset, which must not outlast the reset.
    if (last != null
        && last.written().recordedAt() != null
        && state.at().since(last.written().at()).compareTo(LONGEST_UNWRITTEN) < 0) {
      saved = new Saved(last.json(), last.written(), state);
    } else {
      save(state);
    }
  }

  /**
   * What root makes here goes to the directory's owner, whose hooks must still be able to use it.
   */
  private Path prepare() throws IOException {
    Path lock = directory.resolve("lock");
    if (!Files.isDirectory(outbox())) {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
      Files.setOwner(Files.createDirectories(outbox()), Files.getOwner(directory));
    }
    if (!Files.exists(lock)) {
      try {
        // Whoever can open the file can hold a lock on it, and so blind the host.
        Files.createFile(
            lock,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.setOwner(lock, Files.getOwner(directory));
      } catch (FileAlreadyExistsException madeMeanwhile) {
        return lock;
      }
    }
    return lock;
  }

  private void unlock(@Nullable FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      turn.release();
    }
  }

  private IOException busy() {
    return new IOException("another sample holds " + directory.resolve("lock"));
  }

  /**
   * Replaces a small file that takes no lock, and that nothing depends on. Returns whether it
   * could: another sample may be at it, or the directory is yet to be made.
   */
  static boolean note(Path file, byte[] content) {
    Path whole = Path.of(file + ".new");
    try {
      Files.deleteIfExists(whole);
      Files.write(whole, content, StandardOpenOption.CREATE_NEW);
      Files.move(whole, file, StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException notKept) {
      return false;
    }
  }
}
