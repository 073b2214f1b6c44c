package io.bhealth.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.bhealth.exec.Timebox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** File operations for a directory in which anyone may plant anything. None follows a link. */
final class SharedFiles {
  /** Starts the name of every short-lived file. The poller clears those left behind. */
  static final String TEMPORARY = ".bhealth-";

  static final int MAX_BYTES = 4 << 20;

  private static final Duration READ_DEADLINE = Duration.ofSeconds(2);

  private static final Pattern UNSAFE = Pattern.compile("^[.-]|[^\\w.-]");

  private SharedFiles() {}

  static BasicFileAttributes attributes(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
  }

  static byte[] read(Path file) throws IOException, UnusableFileException {
    BasicFileAttributes attributes = attributes(file);
    if (!attributes.isRegularFile()) {
      throw new UnusableFileException("not a regular file, but " + describe(attributes));
    }
    if (attributes.size() > MAX_BYTES) {
      throw new UnusableFileException(
          "too large: " + attributes.size() + " bytes, and the limit is 4 MB");
    }
    // The file can still be swapped for a FIFO, and Java cannot open one without blocking.
    try {
      return Timebox.call(file.toString(), READ_DEADLINE, () -> readUpToLimit(file));
    } catch (AccessDeniedException e) {
      throw new UnusableFileException("not readable by " + System.getProperty("user.name"));
    }
  }

  /** Makes the file appear whole or not at all, readable by every account whatever the umask. */
  static void publish(Path file, byte[] content) throws IOException {
    Path temporary = file.resolveSibling(TEMPORARY + uniqueSuffix());
    try {
      try (FileChannel channel =
          FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        Channels.newOutputStream(channel).write(content);
        channel.force(false);
      }
      permit(temporary, "rw-r--r--");
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /** No sticky bit: the poller is not root, and has to remove what others wrote. */
  static void createDirectory(Path directory) throws IOException {
    Files.createDirectory(directory);
    permit(directory, "rwxrwxrwx");
  }

  static String uniqueSuffix() {
    return Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  /** At most 100 characters that are safe in a file name, the first of which does not hide it. */
  static String plainName(String text) {
    return UNSAFE.matcher(text.substring(0, Math.min(100, text.length()))).replaceAll("_");
  }

  private static void permit(Path file, String permissions) throws IOException {
    Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS)
        .setPermissions(PosixFilePermissions.fromString(permissions));
  }

  private static byte[] readUpToLimit(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return in.readNBytes(MAX_BYTES);
    }
  }

  private static String describe(BasicFileAttributes attributes) {
    if (attributes.isSymbolicLink()) {
      return "a symbolic link";
    }
    return attributes.isDirectory() ? "a directory" : "a FIFO, socket or device";
  }
}
