package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.store.Lease;
import io.bhealth.store.Store;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Lets one poller, one sweep and one turn of tuning at a time use a store: a file lock beside
 * SQLite, a lease in PostgreSQL. Either is freed when its process dies.
 */
public sealed interface PollerLock extends AutoCloseable {
  /** Empty if another poller holds it. */
  static Optional<PollerLock> acquire(String store) throws IOException {
    return Store.isUrl(store)
        ? Lease.toLead(store).map(Leased::new)
        : OnFile.acquire(store, ".lock");
  }

  /** Empty if another process is sweeping. */
  static Optional<PollerLock> forSweep(String store) throws IOException {
    return Store.isUrl(store)
        ? Lease.toSweep(store).map(Leased::new)
        : OnFile.acquire(store, ".sweep.lock");
  }

  /** Empty if another process is tuning OpenSM. */
  static Optional<PollerLock> forTuning(String store) throws IOException {
    return Store.isUrl(store)
        ? Lease.toTune(store).map(Leased::new)
        : OnFile.acquire(store, ".tuning.lock");
  }

  /** The store, created or upgraded, which works only while this lock is held. */
  Store openStore();

  /** Completes, with the reason, if the lock is lost. */
  CompletableFuture<String> loss();

  @Override
  void close() throws IOException;

  /** It cannot be lost. */
  record OnFile(String store, FileChannel channel) implements PollerLock {
    private static Optional<PollerLock> acquire(String store, String suffix) throws IOException {
      Path file = Path.of(store + suffix).toAbsolutePath();
      Files.createDirectories(requireNonNull(file.getParent()));
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!tryLock(channel)) {
        channel.close();
        return Optional.empty();
      }
      return Optional.of(new OnFile(store, channel));
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
      try {
        return channel.tryLock() != null;
      } catch (OverlappingFileLockException heldInThisProcess) {
        return false;
      }
    }

    @Override
    public Store openStore() {
      return Store.openAndMigrate(store);
    }

    @Override
    public CompletableFuture<String> loss() {
      return new CompletableFuture<>();
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  /** It is lost with its session. */
  record Leased(Lease lease) implements PollerLock {
    @Override
    public Store openStore() {
      return Store.openAndMigrate(lease);
    }

    @Override
    public CompletableFuture<String> loss() {
      return lease.loss();
    }

    @Override
    public void close() {
      lease.close();
    }
  }
}
