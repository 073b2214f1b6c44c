package io.bhealth.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps spool entries out of the poller's way: in a folder or, if they will not move, in memory.
 */
final class Quarantine {
  static final String FOLDER = "rejected";

  private record Identity(@Nullable Object fileKey, FileTime modified) {
    static Optional<Identity> of(Path file) {
      try {
        BasicFileAttributes attributes = SharedFiles.attributes(file);
        return Optional.of(new Identity(attributes.fileKey(), attributes.lastModifiedTime()));
      } catch (IOException gone) {
        return Optional.empty();
      }
    }
  }

  private final Path folder;
  private final Map<Path, Identity> stuck = new HashMap<>();

  Quarantine(Path spool) {
    this.folder = spool.resolve(FOLDER);
  }

  /** Returns whether the entry moved. If not, it is skipped from now on. */
  boolean setAside(Path entry) {
    try {
      if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
        if (Files.exists(folder, NOFOLLOW_LINKS)) {
          // Something was planted under the folder's name. The next reading rejects it in turn.
          Files.move(
              folder, folder.resolveSibling(newName(folder)), StandardCopyOption.ATOMIC_MOVE);
        }
        SharedFiles.createDirectory(folder);
      }
      Files.move(entry, folder.resolve(newName(entry)), StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException e) {
      skip(entry);
      return false;
    }
  }

  void skip(Path entry) {
    Identity.of(entry).ifPresent(identity -> stuck.put(entry, identity));
  }

  /** Leaves out the entries to be skipped, and forgets those since removed or replaced. */
  List<Path> without(List<Path> entries) {
    stuck
        .entrySet()
        .removeIf(known -> !Identity.of(known.getKey()).equals(Optional.of(known.getValue())));
    return entries.stream().filter(entry -> !stuck.containsKey(entry)).toList();
  }

  private static String newName(Path entry) {
    return SharedFiles.plainName(entry.getFileName().toString()) + "." + SharedFiles.uniqueSuffix();
  }
}
