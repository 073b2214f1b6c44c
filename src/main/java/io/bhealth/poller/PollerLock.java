package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** Lets one poller at a time use a store. The system frees it when the process dies. */
public final class PollerLock implements AutoCloseable {
  private final FileChannel channel;

  private PollerLock(FileChannel channel) {
    this.channel = channel;
  }

  /** Empty if another poller holds it. */
  public static Optional<PollerLock> acquire(String store) throws IOException {
    Path file = Path.of(store + ".lock").toAbsolutePath();
    Files.createDirectories(requireNonNull(file.getParent()));
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      return Optional.empty();
    }
    return Optional.of(new PollerLock(channel));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
