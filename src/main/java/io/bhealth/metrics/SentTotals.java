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
import java.util.Set;
import java.util.function.DoubleFunction;

/**
 * What counters have gained since they were last sent. The timer starts a new process each time, so
 * the totals last sent are kept in a file. A total seen for the first time, or one that has fallen,
 * gives no rise.
 */
final class SentTotals {
  /**
   * One series' total.
   *
   * @param key the same from one time to the next, and on one line
   * @param value unsigned
   * @param point makes the series' point from its rise
   */
  record Total(String key, long value, DoubleFunction<Point> point) {}

  /** What was gained over a longer pause would look like a burst. */
  private static final Duration LONGEST_PAUSE = Duration.ofHours(2);

  private final Path file;
  private final Proc proc;

  SentTotals(HostConfig host) {
    this.file = host.stateDir().resolve("dogstatsd-totals");
    this.proc = new Proc(host.procPath());
  }

  /** What would be sent now, or nothing if that cannot be told in time. It writes nothing. */
  List<Point> peek(List<Total> totals, Duration time) {
    if (totals.isEmpty()) {
      return List.of();
    }
    try {
      return Timebox.call(file.toString(), time, () -> since(read(proc.now()), totals));
    } catch (IOException unknown) {
      return List.of();
    }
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
      Map<String, Long> sent = read(now);
      List<Point> rises = since(sent, totals);
      // A counter that could not be read this time keeps its entry, and so loses no rise.
      totals.forEach(total -> sent.put(total.key(), total.value()));
      write(now, sent);
      return rises;
    } catch (OverlappingFileLockException takenInThisProcess) {
      return List.of();
    }
  }

  private static List<Point> since(Map<String, Long> sent, List<Total> totals) {
    List<Point> points = new ArrayList<>();
    for (Total total : totals) {
      Long before = sent.get(total.key());
      if (before != null && Long.compareUnsigned(total.value(), before) >= 0) {
        points.add(total.point().apply(CounterMetrics.unsigned(total.value() - before)));
      }
    }
    return points;
  }

  /** Each line is a number and a key. The first has the uptime in seconds, and the boot's id. */
  private Map<String, Long> read(Moment now) throws IOException {
    Map<String, Long> sent = new HashMap<>();
    try {
      for (String line : Files.readAllLines(file)) {
        int blank = line.indexOf(' ');
        sent.put(
            line.substring(blank + 1),
            Long.parseUnsignedLong(line.substring(0, Math.max(0, blank))));
      }
    } catch (NoSuchFileException | CharacterCodingException | NumberFormatException noneOrDamaged) {
      sent.clear();
    }
    Long uptime = sent.remove(now.bootId());
    if (uptime == null || now.uptime().toSeconds() - uptime > LONGEST_PAUSE.toSeconds()) {
      sent.clear();
    }
    return sent;
  }

  private void write(Moment now, Map<String, Long> totals) throws IOException {
    StringBuilder text = new StringBuilder(now.uptime().toSeconds() + " " + now.bootId() + "\n");
    totals.forEach(
        (key, total) ->
            text.append(Long.toUnsignedString(total)).append(' ').append(key).append('\n'));
    Textfile.replace(file, text.toString().getBytes(StandardCharsets.UTF_8));
  }
}
