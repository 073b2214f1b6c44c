package io.bhealth.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Bounds the folder of files that were set aside. It follows no link, and enters no directory. */
final class RejectedFiles {
  static final int MOST_FILES = 10_000;
  static final long MOST_BYTES = 1L << 30;

  private record Entry(Path name, BasicFileAttributes attributes) {}

  private RejectedFiles() {}

  /** Keeps the newest that fit, and says how many went. */
  static int trim(Path spool, int mostFiles, long mostBytes) throws IOException {
    if (!Files.isDirectory(spool.resolve(Quarantine.FOLDER), NOFOLLOW_LINKS)) {
      return 0;
    }
    // Through an open directory, so that swapping the folder for a link redirects nothing.
    try (DirectoryStream<Path> parent = Files.newDirectoryStream(spool);
        SecureDirectoryStream<Path> folder =
            ((SecureDirectoryStream<Path>) parent)
                .newDirectoryStream(Path.of(Quarantine.FOLDER), NOFOLLOW_LINKS)) {
      int files = 0;
      long bytes = 0;
      int removed = 0;
      for (Entry entry : newestFirst(folder)) {
        long size = entry.attributes().size();
        if (files < mostFiles && size <= mostBytes - bytes) {
          files++;
          bytes += size;
        } else if (remove(folder, entry)) {
          removed++;
        }
      }
      return removed;
    }
  }

  private static List<Entry> newestFirst(SecureDirectoryStream<Path> folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Path path : folder) {
      Path name = path.getFileName();
      try {
        entries.add(
            new Entry(
                name,
                folder
                    .getFileAttributeView(name, BasicFileAttributeView.class, NOFOLLOW_LINKS)
                    .readAttributes()));
      } catch (NoSuchFileException movedBack) {
        // It takes no room here any more.
      }
    }
    entries.sort(
        Comparator.comparing((Entry entry) -> entry.attributes().lastModifiedTime()).reversed());
    return entries;
  }

  private static boolean remove(SecureDirectoryStream<Path> folder, Entry entry) {
    try {
      if (entry.attributes().isDirectory()) {
        folder.deleteDirectory(entry.name());
      } else {
        folder.deleteFile(entry.name());
      }
      return true;
    } catch (IOException notEmptyOrGone) {
      return false;
    }
  }
}
