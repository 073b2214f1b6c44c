package io.bhealth.logs;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Finds the logs at some paths. A link is followed only if it is itself one of those paths. */
final class Listing {
  private static final Comparator<LogFile> OLDEST_FIRST =
      Comparator.comparing((LogFile file) -> !file.name().rotated())
          .thenComparing(LogFile::modified)
          .thenComparing(file -> -file.fileName().length())
          .thenComparing(LogFile::fileName, Comparator.reverseOrder());

  private final List<Path> paths;
  private final boolean copies;

  /** Spares a directory of thousands of hosts from having its names parsed at every look. */
  private Map<Path, LogFile> last = Map.of();

  /** With {@code copies}, a named file brings its rotated copies. */
  Listing(List<Path> paths, boolean copies) {
    this.paths = paths;
    this.copies = copies;
  }

  /** Each family's files, oldest first. */
  Map<Path, List<LogFile>> look(BiConsumer<Path, IOException> problems) {
    Map<Path, LogFile> files = new HashMap<>();
    for (Path path : paths) {
      try {
        for (Path file : candidates(path)) {
          try {
            LogFile known = last.get(file);
            LogFile.at(
                    file, known == null ? LogName.of(file.getFileName().toString()) : known.name())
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
    last = files;
    Map<Path, List<LogFile>> families = new HashMap<>();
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

  private List<Path> candidates(Path path) throws IOException {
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

  private List<Path> entries(Path directory, Predicate<String> wanted) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(
            directory,
            entry -> last.containsKey(entry) || wanted.test(entry.getFileName().toString()))) {
      entries.forEach(found::add);
    }
    return found;
  }
}
