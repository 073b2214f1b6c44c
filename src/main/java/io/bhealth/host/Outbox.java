package io.bhealth.host;

import io.bhealth.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Signed records on their way to the spool. A record is staged before the state that counts it is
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
    Files.write(directory.resolve(name + STAGED), sealed);
  }

  void release(String name) throws IOException {
    Files.move(
        directory.resolve(name + STAGED), directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Settles what a killed sample left staged, given the name of the state's newest record. */
  void recover(String newest) throws IOException {
    for (String file : files()) {
      if (file.equals(newest + STAGED)) {
        release(newest);
      } else if (file.endsWith(STAGED)) {
        Files.deleteIfExists(directory.resolve(file));
      }
    }
  }

  /**
   * Drops the oldest records beyond the capacity, and returns how many. Later totals cover them.
   */
  int trim(String keep) throws IOException {
    List<String> others = waiting();
    others.remove(keep);
    int excess = Math.max(0, others.size() + 1 - capacity);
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

  /** Needs no lock: if two samples send one record, the poller knows the repeat. */
  void send(String name, Spool spool) throws IOException {
    byte[] sealed;
    try {
      sealed = Files.readAllBytes(directory.resolve(name));
    } catch (NoSuchFileException sentByAnother) {
      return;
    }
    spool.deliver(name, sealed);
    remove(name);
  }

  void remove(String name) throws IOException {
    Files.deleteIfExists(directory.resolve(name));
  }

  private List<String> files() {
    String[] names = directory.toFile().list();
    return new ArrayList<>(names == null ? List.of() : Arrays.asList(names));
  }
}
