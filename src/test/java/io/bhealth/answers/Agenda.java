package io.bhealth.answers;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.TreeMap;

/** A site's time, in whole seconds. What falls in one second happens in the order it was added. */
final class Agenda {
  static final int MINUTE = 60;

  private static final Instant START = Instant.parse("2026-01-05T00:00:00Z");
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneOffset.UTC);

  private final TreeMap<Integer, Queue<Runnable>> events = new TreeMap<>();
  private int now;

  static Instant instant(int second) {
    return START.plusSeconds(second);
  }

  static String clock(int second) {
    return CLOCK.format(instant(second));
  }

  int now() {
    return now;
  }

  void after(int seconds, Runnable event) {
    events.computeIfAbsent(now + seconds, unused -> new ArrayDeque<>()).add(event);
  }

  void every(int first, int seconds, Runnable event) {
    after(
        first,
        () -> {
          event.run();
          every(seconds, seconds, event);
        });
  }

  void playNextSecond() {
    now = events.firstKey();
    Queue<Runnable> due = events.get(now);
    while (!due.isEmpty()) {
      due.remove().run();
    }
    events.remove(now);
  }
}
