package io.bhealth.metrics;

import io.bhealth.config.HostConfig;
import io.bhealth.exec.Timebox;
import io.bhealth.host.Proc;
import io.bhealth.model.Moment;
import io.bhealth.model.metric.Point;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What counters have gained since they were last sent. The timer starts a new process each time, so
 * the totals last sent are kept in a file. A total seen for the first time, or one that has fallen,
 * gives no rise.
 */
final class SentTotals {
  /**
   * One series' total. Its numbers are unsigned.
   *
   * @param key the same from one time to the next, and on one line
   * @param value null if unknown, as it is while the register is saturated
   * @param point makes the series' point from its rise
   */
  record Total(
      String key,
      @Nullable Long value,
      long register,
      boolean saturated,
      DoubleFunction<Point> point) {}

  /** A total and its register when they were last read, at an uptime in seconds. */
  private record Sent(long total, long register, long uptime) {}

  /** What was gained over a longer pause would look like a burst. */
  private static final Duration LONGEST_PAUSE = Duration.ofHours(2);

  private final Path file;
  private final Proc proc;

  SentTotals(HostConfig host) {
    this.file = host.stateDir().resolve("dogstatsd-totals");
    this.proc = new Proc(host.procPath());
  }

  /**
   * What would be sent now, and 0 for a series with no rise to send, so that all can be counted
   * before the first is sent. It writes nothing.
   */
  List<Point> peek(List<Total> totals, Duration time) {
    if (totals.isEmpty()) {
      return List.of();
    }
    Map<String, Sent> sent = readWithin(time);
    return totals.stream()
        .map(total -> total.point().apply(rise(sent.get(total.key()), total).orElse(0)))
        .toList();
  }

  /** The rises, each of which is given only once, though the agent and a timer both ask. */
  List<Point> take(List<Total> totals) throws IOException {
    if (totals.isEmpty()) {
      return List.of();
    }
    try (FileChannel lock =
        FileChannel.open(
            Path.of(file + ".lock"),
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      if (lock.tryLock() == null) {
        return List.of();
      }
      Moment now = proc.now();
      Map<String, Sent> sent = read(now);
      List<Point> rises = new ArrayList<>();
      for (Total total : totals) {
        Sent before = sent.get(total.key());
        rise(before, total).ifPresent(rise -> rises.add(total.point().apply(rise)));
        // A counter that could not be read this time keeps its entry, and so loses no rise.
        Long value = value(before, total);
        if (value != null) {
          sent.put(total.key(), new Sent(value, total.register(), now.uptime().toSeconds()));
        }
      }
      write(now, sent);
      return rises;
    } catch (OverlappingFileLockException takenInThisProcess) {
      return List.of();
    }
  }

  private static OptionalDouble rise(@Nullable Sent before, Total total) {
    Long value = value(before, total);
    if (before == null || value == null || Long.compareUnsigned(value, before.total()) < 0) {
      return OptionalDouble.empty();
    }
    long rise = value - before.total();
    // A register that stays at its maximum does not show that nothing happened.
    return rise == 0 && total.saturated()
        ? OptionalDouble.empty()
        : OptionalDouble.of(CounterMetrics.unsigned(rise));
  }

  /** A saturated register has gained at least what it then lacked of its maximum. */
  private static @Nullable Long value(@Nullable Sent before, Total total) {
    if (total.saturated()
        && before != null
        && Long.compareUnsigned(total.register(), before.register()) >= 0) {
      return before.total() + (total.register() - before.register());
    }
    return total.value();
  }

  private Map<String, Sent> readWithin(Duration time) {
    try {
      return Timebox.call(file.toString(), time, () -> read(proc.now()));
    } catch (IOException unknown) {
      return Map.of();
    }
  }

  /** The first line is the boot's id. Each other has an entry's three numbers, and its key. */
  private Map<String, Sent> read(Moment now) throws IOException {
    Map<String, Sent> sent = new HashMap<>();
    try {
      List<String> lines = Files.readAllLines(file);
      if (lines.indexOf(now.bootId()) == 0) {
        for (String line : lines) {
          String[] words = line.split(" ", 4);
          if (words.length == 4) {
            sent.put(
                words[3],
                new Sent(
                    Long.parseUnsignedLong(words[0]),
                    Long.parseUnsignedLong(words[1]),
                    Long.parseLong(words[2])));
          }
        }
      }
    } catch (NoSuchFileException | CharacterCodingException | NumberFormatException noneOrDamaged) {
      sent.clear();
    }
    long oldest = now.uptime().minus(LONGEST_PAUSE).toSeconds();
    sent.values().removeIf(entry -> entry.uptime() < oldest);
    return sent;
  }

  private void write(Moment now, Map<String, Sent> entries) throws IOException {
    StringBuilder text = new StringBuilder(now.bootId() + "\n");
    entries.forEach(
        (key, sent) ->
            text.append(Long.toUnsignedString(sent.total()))
                .append(' ')
                .append(Long.toUnsignedString(sent.register()))
                .append(' ')
                .append(sent.uptime())
                .append(' ')
                .append(key)
                .append('\n'));
    Textfile.replace(file, text.toString().getBytes(StandardCharsets.UTF_8));
  }
}
