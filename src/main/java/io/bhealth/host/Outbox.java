package io.bhealth.host;

import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Signed records on their way to the poller. A record is staged before the state that counts it is
 * saved, and released after: whenever a sample is killed, either both take effect or neither.
 */
final class Outbox {
  private static final String STAGED = ".staged";

  private final Path directory;
  private final int capacity;

  Outbox(Path directory, int capacity) {
    this.directory = directory;
    this.capacity = capacity;
  }

  void stage(String name, byte[] sealed) throws IOException {
    try {
      Files.write(directory.resolve(name + STAGED), sealed);
    } catch (IOException e) {
      throw FileProblems.about(directory, e);
    }
  }

  void release(String name) throws IOException {
    Files.move(
        directory.resolve(name + STAGED), directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Settles what a killed sample left staged, given the name of the state's newest record. */
  void recover(String newest) throws IOException {
    String ofTheState = newest.substring(0, newest.lastIndexOf('_') + 1);
    for (String file : files()) {
      if (file.endsWith(STAGED)
          && file.startsWith(ofTheState)
          && file.compareTo(newest + STAGED) <= 0) {
        release(file.substring(0, file.length() - STAGED.length()));
      } else if (file.endsWith(STAGED)) {
        Files.deleteIfExists(directory.resolve(file));
      }
    }
  }

  /**
   * Drops the oldest records beyond the capacity, and returns how many. Later totals cover them.
   */
  int trim(List<String> keep) throws IOException {
    List<String> others = waiting();
    others.removeAll(Set.copyOf(keep));
    int excess = Math.min(others.size(), Math.max(0, others.size() + keep.size() - capacity));
    for (String name : others.subList(0, excess)) {
      remove(name);
    }
    return excess;
  }

  /** Oldest first. */
  List<String> waiting() {
    List<String> names = files();
    names.removeIf(name -> name.endsWith(STAGED));
    Collections.sort(names);
    return names;
  }

  /**
   * Empty if another sample has sent it. Sending needs no lock: if two send one record, the poller
   * knows the repeat.
   */
  Optional<byte[]> read(String name) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(directory.resolve(name)));
    } catch (NoSuchFileException sentByAnother) {
      return Optional.empty();
    }
  }

  /** Keeps a record that the poller can never store, out of the way of the rest. */
  Path setAside(String name) throws IOException {
    Path folder = directory.resolveSibling("rejected");
    // Root may be at work in another account's directory, so it follows no link there.
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      Files.getFileAttributeView(
              Files.createDirectory(folder),
              FileOwnerAttributeView.class,
              LinkOption.NOFOLLOW_LINKS)
          .setOwner(Files.getOwner(directory));
    }
    Files.move(directory.resolve(name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    new Outbox(folder, capacity).trim(List.of(name));
    return folder;
  }

  void remove(String name) throws IOException {
    Files.deleteIfExists(directory.resolve(name));
  }

  private List<String> files() {
    String[] names = directory.toFile().list();
    return new ArrayList<>(names == null ? List.of() : Arrays.asList(names));
  }
}
