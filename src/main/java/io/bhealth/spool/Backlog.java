package io.bhealth.spool;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * The order in which a spool's files are read: by name, so each host's in their sequence. Where
 * asked, each host's newest goes ahead of the rest, the latest written first. Names only order the
 * reading, and are never believed. Any thread may ask what waits.
 */
final class Backlog {

  /** Every listed file, until it is stored or set aside. */
  private final NavigableSet<String> waiting = new ConcurrentSkipListSet<>();

  private final NavigableSet<String> ahead = new ConcurrentSkipListSet<>();
  private final Deque<Path> unread = new ArrayDeque<>();

  /** Takes in a listing, which may repeat what is known. Short of a backlog, none goes ahead. */
  void addAll(List<Path> files, int backlogFrom) {
    List<Path> fresh = files.stream().filter(file -> waiting.add(name(file))).sorted().toList();
    Map<Path, Long> written = new HashMap<>();
    boolean backlog = unread.size() + fresh.size() >= backlogFrom;
    for (Path file : fresh) {
      if (backlog && !hasNewer(name(file))) {
        written.put(file, file.toFile().lastModified());
        ahead.add(name(file));
      } else {
        unread.add(file);
      }
    }
    written.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(newest -> unread.addFirst(newest.getKey()));
  }

  boolean isEmpty() {
    return unread.isEmpty();
  }

  Stream<Path> next(int most) {
    return unread.stream().limit(most);
  }

  Path take() {
    return unread.remove();
  }

  void forget(Path file) {
    waiting.remove(name(file));
    ahead.remove(name(file));
  }

  /** Forgets the files that were taken and never settled, so that a listing finds them again. */
  void forgetAll() {
    waiting.clear();
    ahead.clear();
  }

  boolean holds(String name) {
    return waiting.contains(name);
  }

  /** Whether a later record of the same host and state waits. */
  boolean hasNewer(String name) {
    String next = waiting.higher(name);
    return next != null && stem(next).equals(stem(name));
  }

  /** Whether the newest record of any of a host's states waits at the front. */
  boolean hasAhead(String name) {
    String host = stem(stem(name));
    return ahead.subSet(host + '_', host + (char) ('_' + 1)).stream()
        .anyMatch(other -> stem(stem(other)).equals(host));
  }

  private static String stem(String name) {
    return name.substring(0, Math.max(0, name.lastIndexOf('_')));
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }
}
