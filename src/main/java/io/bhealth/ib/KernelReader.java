package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bhealth.exec.Workers;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Observation;
import io.bhealth.model.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One pass through the kernel's records, on a thread of its own. The device has no end, and Java
 * cannot read it without blocking: so the end is where that thread falls asleep.
 */
final class KernelReader {
  /** A record that means something. Its stamp is the kernel's own time since the boot. */
  record Line(long sequence, Duration stamp, KernelLines.Meaning meaning) {}

  /** {@code through} is the sequence number of the last record that was read. */
  record Progress(List<Line> lines, long through) {}

  /** A read with too little room for a record loses it. */
  private static final int BUFFER = 1 << 16;

  /** One event is told in several lines, and often again and again. */
  private static final Duration ONE_EVENT = Duration.ofSeconds(10);

  private static final int MOST_PLACES = 512;
  private static final int MOST_FAILURES_RUNNING = 3;
  private static final int USER_FACILITY = 8;
  private static final long GLANCE_NANOS = 1_000_000;

  private final Path file;
  private final Map<String, List<Line>> byPlace = new LinkedHashMap<>();
  private long through;
  private long stepsAtLastGlance = -1;
  private volatile long steps;
  private volatile boolean ended;
  private volatile boolean stopped;
  private volatile @Nullable FileChannel channel;
  private volatile @Nullable Thread waiter;
  private volatile @Nullable Path threadState;
  private volatile @Nullable IOException failure;

  /** Starts to read what follows a sequence number; -1 stands for a log that was never read. */
  KernelReader(Path file, long after) {
    this.file = file;
    this.through = after;
    Workers.startThread("kernel-log", this::run);
  }

  /**
   * Whether it got to the end in the time. One that has slept since the last call costs no wait.
   */
  boolean awaitEnd(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    waiter = Thread.currentThread();
    while (!ended) {
      long seen = steps;
      if (seen == stepsAtLastGlance && seen % 2 == 1 && isAsleep() && steps == seen) {
        return true;
      }
      if (end - System.nanoTime() <= 0) {
        return false;
      }
      stepsAtLastGlance = seen;
      LockSupport.parkNanos(GLANCE_NANOS);
    }
    return failure == null;
  }

  boolean hasEnded() {
    return ended;
  }

  @Nullable IOException failure() {
    return failure;
  }

  /** What lies after a sequence number, oldest first. */
  synchronized Progress after(long sequence) {
    List<Line> lines = new ArrayList<>();
    for (List<Line> some : byPlace.values()) {
      for (Line line : some) {
        if (line.sequence > sequence) {
          lines.add(line);
        }
      }
    }
    if (lines.size() > 1) {
      lines.sort(Comparator.comparingLong(Line::sequence));
    }
    return new Progress(lines, Math.max(sequence, through));
  }

  /** Wakes the thread, which the JVM would wait for as it ends. */
  void stop() {
    stopped = true;
    FileChannel open = channel;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  private void run() {
    try (FileChannel log = FileChannel.open(file)) {
      channel = log;
      if (!Files.isRegularFile(file)) {
        threadState = Path.of("/proc/thread-self").toRealPath().resolve("stat");
      }
      read(log);
    } catch (IOException e) {
      failure = stopped ? null : e;
    } finally {
      ended = true;
      LockSupport.unpark(waiter);
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread counts. It is odd during a read.
  private void read(FileChannel log) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER);
    byte[] bytes = buffer.array();
    int failures = 0;
    while (!stopped) {
      int from = buffer.position();
      steps++;
      try {
        if (log.read(buffer) < 0) {
          take(bytes, 0, from);
          return;
        }
        failures = 0;
      } catch (IOException overwritten) {
        // The kernel says so once when it has overwritten the next record, and then goes on.
        if (++failures == MOST_FAILURES_RUNNING) {
          throw overwritten;
        }
      } finally {
        steps++;
      }
      int start = 0;
      for (int i = from; i < buffer.position(); i++) {
        if (bytes[i] == '\n') {
          take(bytes, start, i);
          start = i + 1;
        }
      }
      // A line that fills the buffer is no record.
      int rest = buffer.position() - start == BUFFER ? 0 : buffer.position() - start;
      System.arraycopy(bytes, start, bytes, 0, rest);
      buffer.position(rest);
    }
  }

  /**
   * One {@code PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;text}. Old records cost no more than a look.
   */
  private synchronized void take(byte[] bytes, int start, int end) {
    long[] numbers = new long[3];
    int at = start;
    for (int field = 0; field < numbers.length; field++) {
      int first = at;
      for (; at < end && at - first < 18 && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
        numbers[field] = 10 * numbers[field] + bytes[at] - '0';
      }
      if (at == first || at == end || bytes[at++] != ',' || (field == 1 && numbers[1] <= through)) {
        return;
      }
    }
    long sequence = numbers[1];
    Duration stamp = Duration.ofMillis(numbers[2] / 1000);
    if (through >= 0 && sequence > through + 1) {
      String words =
          "a gap in the kernel log: " + Words.count(sequence - through - 1, "record") + " lost";
      keep(
          new Line(
              sequence,
              stamp,
              new KernelLines.Meaning(Catalogue.KERNEL_LOG_GAP, null, words, "" + sequence)));
    }
    through = sequence;
    if (numbers[0] < USER_FACILITY) {
      String record = new String(bytes, at, end - at, ISO_8859_1);
      KernelLines.Meaning meaning =
          KernelLines.of(record.substring(record.indexOf(';') + 1).stripTrailing());
      if (meaning != null) {
        keep(new Line(sequence, stamp, meaning));
      }
    }
  }

  private void keep(Line line) {
    String place = line.meaning.place();
    List<Line> kept = byPlace.get(place);
    if (kept == null) {
      kept = new ArrayList<>();
      byPlace.put(place, kept);
    }
    for (Line earlier : kept) {
      if (earlier.meaning.identity().equals(line.meaning.identity())
          && line.stamp.minus(earlier.stamp).abs().compareTo(ONE_EVENT) < 0) {
        return;
      }
    }
    kept.add(line);
    if (kept.size() > Observation.MOST_EVENTS) {
      kept.remove(0);
    }
    if (byPlace.size() > MOST_PLACES) {
      byPlace.remove(byPlace.keySet().iterator().next());
    }
  }

  /** One that only waits for a busy processor is not. */
  private boolean isAsleep() {
    Path stat = threadState;
    String text =
        stat == null ? null : AdapterFiles.content(stat.toString(), AdapterFiles.MAX_TEXT);
    return text != null && text.contains(") S ");
  }
}
