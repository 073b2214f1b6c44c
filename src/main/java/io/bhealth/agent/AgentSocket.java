package io.bhealth.agent;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** The listening socket, which anyone may call. A lock beside it keeps a second agent off. */
final class AgentSocket implements Closeable {
  private static final int MAX_PATH_BYTES = 106;
  private static final int BACKLOG = 4096;

  private final Path path;
  private final FileChannel lock;
  private final ServerSocketChannel channel;

  private AgentSocket(Path path, FileChannel lock, ServerSocketChannel channel) {
    this.path = path;
    this.lock = lock;
    this.channel = channel;
  }

  static AgentSocket open(Path path) throws IOException {
    if (path.toString().getBytes(StandardCharsets.UTF_8).length > MAX_PATH_BYTES) {
      throw new IOException(
          path + " is too long for a socket: the most is " + MAX_PATH_BYTES + " bytes");
    }
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)
        && !Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
            .isOther()) {
      throw new IOException(path + " is there already, and is no socket");
    }
    Files.createDirectories(path.resolveSibling(""));
    FileChannel lock =
        FileChannel.open(
            Path.of(path + ".lock"),
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    if (lock.tryLock() == null) {
      lock.close();
      throw new IOException("another agent is listening on " + path);
    }
    // A killed agent leaves its socket behind.
    Files.deleteIfExists(path);
    ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    channel.bind(UnixDomainSocketAddress.of(path), BACKLOG).configureBlocking(false);
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
    return new AgentSocket(path, lock, channel);
  }

  ServerSocketChannel channel() {
    return channel;
  }

  @Override
  public synchronized void close() throws IOException {
    if (lock.isOpen()) {
      try (lock;
          channel) {
        Files.deleteIfExists(path);
      }
    }
  }
}
