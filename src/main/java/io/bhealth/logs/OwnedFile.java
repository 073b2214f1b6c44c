package io.bhealth.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.security.SecureRandom;

/** Opens a path that a user chose, only if it leads to a regular file of that user's. */
final class OwnedFile {
  private OwnedFile() {}

  static Content open(Path path, String owner) throws IOException {
    // Before opening, since opening a pipe waits and opening a device can act.
    require(
        Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS), owner);
    FileChannel channel =
        FileChannel.open(path, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
    try {
      // And after, of the open file itself: the user can change any part of the path meanwhile.
      require(Files.readAttributes(descriptorOf(channel), PosixFileAttributes.class), owner);
      return new Content(channel);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static void require(PosixFileAttributes file, String owner) throws IOException {
    if (file.isSymbolicLink()) {
      throw new IOException("it is a symbolic link");
    }
    if (!file.isRegularFile()) {
      throw new IOException("it is not a regular file");
    }
    if (!file.owner().getName().equals(owner)) {
      throw new IOException("it does not belong to " + owner);
    }
  }

  /** Java has no fstat and hides the descriptor, so it is told by a position that no other has. */
  private static Path descriptorOf(FileChannel channel) throws IOException {
    long position = new SecureRandom().nextLong(1L << 30, 1L << 31);
    channel.position(position);
    try (DirectoryStream<Path> descriptors =
        Files.newDirectoryStream(Path.of("/proc/self/fdinfo"))) {
      for (Path descriptor : descriptors) {
        try {
          if (Files.readString(descriptor, ISO_8859_1).startsWith("pos:\t" + position + "\n")) {
            return Path.of("/proc/self/fd").resolve(descriptor.getFileName());
          }
        } catch (NoSuchFileException e) {
          // Another thread has closed that one.
        }
      }
    }
    throw new IOException("its owner cannot be confirmed");
  }
}
