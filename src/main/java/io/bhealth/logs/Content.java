package io.bhealth.logs;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** The bytes of an open file. */
record Content(FileChannel channel) implements Closeable {
  private static final long MOST_UNPACKED_BYTES = 1L << 30;

  /** Throws {@link NoSuchFileException} if another file has taken its name since the listing. */
  static Content open(LogFile file) throws IOException {
    FileChannel channel =
        FileChannel.open(file.path(), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
    try {
      if (!file.isStillThere()) {
        throw new NoSuchFileException(file.path().toString());
      }
      return new Content(file.isCompressed() ? unpack(channel) : channel);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static FileChannel unpack(FileChannel packed) throws IOException {
    FileChannel plain =
        FileChannel.open(
            Files.createTempFile("bhealth-log", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try (InputStream in = new GZIPInputStream(Channels.newInputStream(packed), 1 << 16)) {
      plain.transferFrom(Channels.newChannel(in), 0, MOST_UNPACKED_BYTES);
      // This also raises the error of a damaged file, which transferFrom keeps to itself.
      if (in.read() >= 0) {
        throw new IOException("it unpacks to more than 1 GiB");
      }
      return plain;
    } catch (IOException e) {
      plain.close();
      throw e;
    }
  }

  long size() throws IOException {
    return channel.size();
  }

  /** Fewer bytes only at the end of the file. */
  byte[] read(long from, int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.max(0, Math.min(length, size() - from)));
    int read = 0;
    while (buffer.hasRemaining() && read >= 0) {
      read = channel.read(buffer, from + buffer.position());
    }
    return buffer.hasRemaining()
        ? Arrays.copyOf(buffer.array(), buffer.position())
        : buffer.array();
  }

  /** Whether it starts and ends as the other's first bytes do. */
  boolean isPrefixOf(Content other) throws IOException {
    byte[] start = read(0, Mark.MOST_BYTES);
    return Arrays.equals(start, other.read(0, start.length)) && end().isIn(other);
  }

  Mark end() throws IOException {
    long from = Math.max(0, size() - Mark.MOST_BYTES);
    byte[] bytes = read(from, Mark.MOST_BYTES);
    return Mark.before(bytes.length, bytes, from);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
