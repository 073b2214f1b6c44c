package io.bhealth.setup;

import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Optional;

/** What a file's mode bits allow. */
final class Modes {
  static final int STICKY = 01000;

  private Modes() {}

  static int of(Path file) throws IOException {
    return (Integer) Files.getAttribute(file, "unix:mode") & 07777;
  }

  /** The file, or a directory above it, through which people other than its owner can change it. */
  static Optional<Path> openToOthers(Path file) throws IOException {
    for (Path path = file.toRealPath(); path != null; path = path.getParent()) {
      PosixFileAttributes attributes = Files.readAttributes(path, PosixFileAttributes.class);
      boolean ownGroup = attributes.group().getName().equals(attributes.owner().getName());
      boolean writable =
          attributes.permissions().contains(OTHERS_WRITE)
              || (attributes.permissions().contains(GROUP_WRITE) && !ownGroup);
      // In a sticky directory, such as /tmp, nobody can replace another's entry.
      boolean guarded = (of(path) & STICKY) != 0 && !Files.isSameFile(path, file);
      if (writable && !guarded) {
        return Optional.of(path);
      }
    }
    return Optional.empty();
  }
}
