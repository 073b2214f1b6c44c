package io.bhealth.logs;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Finds the logs at some paths. A link is followed only if it is itself one of those paths. */
final class Listing {
  private static final Comparator<LogFile> OLDEST_FIRST =
      Comparator.comparing((LogFile file) -> !file.name().rotated())
          .thenComparing(LogFile::modified)
          .thenComparing(file -> -file.fileName().length())
          .thenComparing(LogFile::fileName, Comparator.reverseOrder());

  private Listing() {}

  /**
   * Each family's files, oldest first. With {@code copies}, a named file brings its rotated copies.
   */
  static Map<Path, List<LogFile>> of(
      List<Path> paths, boolean copies, BiConsumer<Path, IOException> problems) {
    Map<Path, LogFile> files = new TreeMap<>();
    for (Path path : paths) {
      try {
        for (Path file : candidates(path, copies)) {
          try {
            LogFile.at(file, LogName.of(file.getFileName().toString()))
                .ifPresent(found -> files.put(file, found));
          } catch (NoSuchFileException e) {
            // It is being rotated, and the next listing has its new name.
          }
        }
      } catch (IOException e) {
        problems.accept(path, e);
      } catch (DirectoryIteratorException e) {
        problems.accept(path, Objects.requireNonNull(e.getCause()));
      }
    }
    Map<Path, List<LogFile>> families = new LinkedHashMap<>();
    for (LogFile file : files.values()) {
      // Until gzip has removed the original, its own file is unfinished.
      if (!file.isCompressed()
          || !files.containsKey(
              file.path().resolveSibling(file.fileName().replaceFirst("\\.gz\\z", "")))) {
        families
            .computeIfAbsent(
                file.path().resolveSibling(file.name().family()), unused -> new ArrayList<>())
            .add(file);
      }
    }
    families.values().forEach(family -> family.sort(OLDEST_FIRST));
    return families;
  }

  private static List<Path> candidates(Path path, boolean copies) throws IOException {
    if (Files.isDirectory(path)) {
      return entries(path.toRealPath(), name -> LogName.recognise(name).isPresent());
    }
    Path absolute = Files.isSymbolicLink(path) ? path.toRealPath() : path.toAbsolutePath();
    Path directory = Objects.requireNonNull(absolute.getParent()).toRealPath();
    String own = absolute.getFileName().toString();
    if (!copies) {
      return List.of(directory.resolve(own));
    }
    String family = LogName.of(own).family();
    return entries(
        directory,
        name ->
            name.startsWith(family)
                && LogName.of(name).family().equals(family)
                && !LogName.isUnreadable(name));
  }

  private static List<Path> entries(Path directory, Predicate<String> wanted) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(directory, entry -> wanted.test(entry.getFileName().toString()))) {
      entries.forEach(found::add);
    }
    return found;
  }
}
