package io.bhealth.spool;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * The order in which a spool's files are read: by name, so each host's in their sequence. Where
 * asked, each host's newest goes ahead of the rest, the latest written first. Names only order the
 * reading, and what is stored never depends on them. Any thread may ask what waits.
 */
final class Backlog {
  private static final int MOST_AHEAD = 100;

  /** Every listed file, until it is stored or set aside. */
  private final NavigableSet<String> waiting = new ConcurrentSkipListSet<>();

  private final NavigableSet<String> newest = new ConcurrentSkipListSet<>();
  private final Deque<Path> ahead = new ArrayDeque<>();
  private final Deque<Path> rest = new ArrayDeque<>();

  /** Takes in a listing, which may repeat what is known. Short of a backlog, none goes ahead. */
  void addAll(List<Path> files, int backlogFrom) {
    List<Path> fresh = files.stream().filter(file -> waiting.add(name(file))).sorted().toList();
    Map<Path, Long> written = new HashMap<>();
    boolean backlog = ahead.size() + rest.size() + fresh.size() >= backlogFrom;
    for (Path file : fresh) {
      if (backlog && !hasNewer(name(file))) {
        written.put(file, file.toFile().lastModified());
        newest.add(name(file));
      } else {
        rest.add(file);
      }
    }
    written.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(file -> ahead.addFirst(file.getKey()));
  }

  /** Puts the files of some hosts, as file names spell them, at the head of the rest. */
  void hurry(Set<String> hosts) {
    if (hosts.stream().anyMatch(host -> anyOf(host, waiting))) {
      List<Path> sorted =
          rest.stream()
              .sorted(Comparator.comparing(file -> !hosts.contains(host(name(file)))))
              .toList();
      rest.clear();
      rest.addAll(sorted);
    }
  }

  boolean isEmpty() {
    return ahead.isEmpty() && rest.isEmpty();
  }

  /** Those ahead make small batches of their own, so that they wait for few others. */
  List<Path> next(int most) {
    return (ahead.isEmpty() ? rest.stream() : ahead.stream().limit(MOST_AHEAD))
        .limit(most)
        .toList();
  }

  List<Path> take(int most) {
    List<Path> next = next(most);
    Deque<Path> source = ahead.isEmpty() ? rest : ahead;
    next.forEach(file -> source.remove());
    return next;
  }

  void forget(Path file) {
    waiting.remove(name(file));
    newest.remove(name(file));
  }

  /** So that the next listing finds everything again. */
  void forgetAll() {
    List.of(waiting, newest, ahead, rest).forEach(Collection::clear);
  }

  /** What waits of a host, beside the record with this name. */
  SpoolReader.Waiting beside(String name) {
    if (hasNewer(name) || anyOf(host(name), newest)) {
      return SpoolReader.Waiting.NEWER;
    }
    return anyOf(host(name), waiting) ? SpoolReader.Waiting.OLDER : SpoolReader.Waiting.NOTHING;
  }

  private boolean hasNewer(String name) {
    String next = waiting.higher(name);
    return next != null && stem(next).equals(stem(name));
  }

  private static boolean anyOf(String host, NavigableSet<String> names) {
    for (String name : names.subSet(host + '_', host + (char) ('_' + 1))) {
      if (host(name).equals(host)) {
        return true;
      }
    }
    return false;
  }

  private static String host(String name) {
    return stem(stem(name));
  }

  private static String stem(String name) {
    return name.substring(0, Math.max(0, name.lastIndexOf('_')));
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }
}
