package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;

/** opensm.conf on disk. OpenSM may reread it at any moment, so it is only ever replaced whole. */
public record OpensmFile(Path path) {
  private static final int MOST_BYTES = 1 << 20;
  private static final FileTime UNREAD = FileTime.fromMillis(0);

  public OpensmOptions read() throws IOException {
    PosixFileAttributes file = Files.readAttributes(path, PosixFileAttributes.class);
    if (!file.isRegularFile() || file.size() > MOST_BYTES) {
      throw new IOException(path + ": not a plain file of up to 1 MiB");
    }
    return new OpensmOptions(Files.readString(path, ISO_8859_1));
  }

  /**
   * Keeps the owner, group, mode and extended attributes, and any symbolic link to the file. Fails,
   * changing nothing, if it cannot, or if the file is no longer as it was read.
   */
  public void replace(OpensmOptions asRead, OpensmOptions next) throws IOException {
    Path file = path.toRealPath();
    // The copy holds the fabric's keys, so it is made where nobody else can look.
    Path folder = Files.createTempDirectory(requireNonNull(file.getParent()), ".bhealth");
    Path copy = folder.resolve("next");
    try {
      Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
      Files.writeString(copy, next.text(), ISO_8859_1);
      keepAccess(file, copy);
      try (FileChannel written = FileChannel.open(copy)) {
        written.force(true);
      }
      if (!read().text().equals(asRead.text())) {
        throw new IOException(path + ": it was edited meanwhile");
      }
      Files.move(copy, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(copy);
      Files.delete(folder);
    }
    try (FileChannel directory = FileChannel.open(requireNonNull(file.getParent()))) {
      directory.force(true);
    }
  }

  /** Sets the time of last access so far back that the next reader moves it, even with relatime. */
  void markUnread() throws IOException {
    Files.getFileAttributeView(path, PosixFileAttributeView.class).setTimes(null, UNREAD, null);
  }

  /** Whether anyone has read it since {@link #markUnread}. */
  boolean wasRead() throws IOException {
    return !Files.readAttributes(path, PosixFileAttributes.class).lastAccessTime().equals(UNREAD);
  }

  /** False where it is mounted with noatime. */
  boolean showsReads() throws IOException {
    markUnread();
    read();
    return wasRead();
  }

  /** A copy passes over an owner that it may not set. */
  private void keepAccess(Path file, Path copy) throws IOException {
    PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
    PosixFileAttributeView view = Files.getFileAttributeView(copy, PosixFileAttributeView.class);
    try {
      view.setOwner(old.owner());
      view.setGroup(old.group());
    } catch (FileSystemException e) {
      throw new IOException(
          path
              + ": this account cannot keep its owner "
              + old.owner().getName()
              + " and group "
              + old.group().getName(),
          e);
    }
    view.setPermissions(old.permissions());
  }
}
