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
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  /**
   * @param families each family's files, oldest first
   * @param rotating families that changed during the look, so that a file of theirs may be missing
   */
  record Look(Map<Path, List<LogFile>> families, Set<Path> rotating) {}

  /** A scan is not atomic, so new names and inodes count only when a second scan agrees. */
  Look look(BiConsumer<Path, IOException> problems) {
    Map<Path, LogFile> before = last;
    last = scan(problems);
    Set<Path> rotating = changedFamilies(before, last);
    if (!rotating.isEmpty()) {
      before = last;
      last = scan(problems);
      rotating = changedFamilies(before, last);
    }
    return new Look(byFamily(last), rotating);
  }

  /** Whether the file has been written since the last look, and its family has gained a file. */
  boolean isOutdatedFor(LogFile file) {
    try {
      if (LogFile.at(file.path(), file.name()).filter(file::equals).isPresent()) {
        return false;
      }
    } catch (IOException gone) {
      // Its content is held open, and is still the next to print.
      return false;
    }
    Map<Path, LogFile> family =
        new Listing(List.of(file.path()), copies).scan((path, problem) -> {});
    return absent(family, last).findAny().isPresent();
  }

  private static Set<Path> changedFamilies(Map<Path, LogFile> one, Map<Path, LogFile> other) {
    return Stream.concat(absent(one, other), absent(other, one))
        .map(LogFile::family)
        .collect(Collectors.toSet());
  }

  private static Stream<LogFile> absent(Map<Path, LogFile> files, Map<Path, LogFile> from) {
    return files.values().stream()
        .filter(
            file -> {
              LogFile namesake = from.get(file.path());
              return namesake == null || namesake.inode() != file.inode();
            });
  }

  private Map<Path, LogFile> scan(BiConsumer<Path, IOException> problems) {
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
    return files;
  }

  private static Map<Path, List<LogFile>> byFamily(Map<Path, LogFile> files) {
    Map<Path, List<LogFile>> families = new HashMap<>();
    for (LogFile file : files.values()) {
      // Until gzip has removed the original, its own file is unfinished.
      if (!file.isCompressed()
          || !files.containsKey(
              file.path().resolveSibling(file.fileName().replaceFirst("\\.gz\\z", "")))) {
        families.computeIfAbsent(file.family(), unused -> new ArrayList<>()).add(file);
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
