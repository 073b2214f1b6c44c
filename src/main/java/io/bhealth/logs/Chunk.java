package io.bhealth.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.JobId;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts the bytes after a cursor into entries. What it leaves is read again the next time. */
final class Chunk {
  /** A longer line or message becomes several entries. */
  static final int MOST_ENTRY_BYTES = 64 * 1024;

  static final int BYTES = 16 * MOST_ENTRY_BYTES;

  private static final String ID = "(\\d{1,10}(?:\\[\\d{1,9}])?)";
  private static final Pattern JOB = Pattern.compile("\\b[Jj]ob <" + ID + ">");

  /** Lava's daemons also write the id bare. */
  private static final Pattern BARE_JOB = Pattern.compile("\\b[Jj]ob " + ID + "(?!\\w|\\.\\d)");

  /** What the end of the bytes is known to end. */
  enum Ending {
    NOTHING,
    MESSAGE,
    LINE_AND_MESSAGE
  }

  private final LogFile file;
  private final LogName name;
  private final byte[] bytes;
  private final long base;
  private final ZoneId zone;
  private Cursor cursor;
  private Heading heading;

  /** The bytes start at the cursor's last mark. */
  Chunk(LogFile file, Cursor cursor, byte[] bytes, ZoneId zone) {
    this.file = file;
    this.name = LogName.of(cursor.origin());
    this.bytes = bytes;
    this.base = cursor.last().start();
    this.zone = zone;
    this.cursor = cursor;
    this.heading = cursor.heading();
  }

  /** Returns the cursor after the last entry. */
  Cursor cut(Ending ending, Consumer<LogEntry> entries) {
    int from = cursor.last().length();
    while (true) {
      boolean midLine = from > 0 && bytes[from - 1] != '\n' && bytes[from - 1] != 0;
      // A writer that does not append leaves a hole of zeros in a truncated file.
      while (!midLine && from < bytes.length && bytes[from] == 0) {
        from++;
      }
      int to = name.job() == null ? messageEnd(from, ending) : lineEnd(from, ending);
      if (to == from) {
        return base + from == cursor.offset()
            ? cursor
            : cursor.at(Mark.before(from, bytes, base), heading);
      }
      String text = text(from, to);
      if (!text.isEmpty() || (!midLine && name.job() != null)) {
        entries.accept(name.job() == null ? message(text, midLine) : line(text, midLine));
      }
      if (cursor.offset() == 0) {
        cursor = cursor.at(Mark.before(Math.min(to, from + Mark.MOST_BYTES), bytes, base), heading);
      }
      from = to;
    }
  }

  /** Gives {@code from} if more of the line may come. */
  private int lineEnd(int from, Ending ending) {
    int limit = Math.min(bytes.length, from + MOST_ENTRY_BYTES);
    for (int at = from; at < limit; at++) {
      if (bytes[at] == '\n') {
        return at + 1;
      }
    }
    if (limit == bytes.length) {
      return ending == Ending.LINE_AND_MESSAGE ? limit : from;
    }
    int cut = limit;
    while (cut > limit - 3 && (bytes[cut] & 0xc0) == 0x80) {
      cut--;
    }
    return cut;
  }

  /** Gives {@code from} if more of the message may come. */
  private int messageEnd(int from, Ending ending) {
    int to = lineEnd(from, ending);
    while (to > from) {
      int next = lineEnd(to, ending);
      if (next == to) {
        return ending == Ending.NOTHING ? from : to;
      }
      if (next - from > MOST_ENTRY_BYTES
          || bytes[to - 1] != '\n'
          || Heading.starts(text(to, next))) {
        return to;
      }
      to = next;
    }
    return from;
  }

  private String text(int from, int to) {
    String text = new String(bytes, from, to - from, UTF_8).replace("\r\n", "\n");
    return text.substring(
        base + from == 0 && text.startsWith("\uFEFF") ? 1 : 0,
        text.length() - (text.endsWith("\n") ? 1 : 0));
  }

  private LogEntry line(String text, boolean midLine) {
    return new LogEntry(
        file.path(),
        name,
        file.modified().truncatedTo(ChronoUnit.MILLIS),
        name.stderr() ? "error" : "info",
        null,
        name.job(),
        text,
        midLine);
  }

  private LogEntry message(String text, boolean midLine) {
    String firstLine = text.split("\n", 2)[0];
    boolean starts = !midLine && Heading.starts(firstLine);
    if (starts) {
      heading = heading.next(firstLine, file.modified(), zone);
    }
    return new LogEntry(
        file.path(),
        name,
        heading.time(),
        heading.level(),
        heading.pid(),
        job(text),
        text.substring(starts ? heading.length() : 0),
        !starts && cursor.offset() > 0);
  }

  private @Nullable JobId job(String text) {
    return (heading.yearless() ? Stream.of(JOB, BARE_JOB) : Stream.of(JOB))
        .flatMap(form -> form.matcher(text).results().limit(1))
        .findFirst()
        .flatMap(found -> JobId.parse(found.group(1)))
        .orElse(null);
  }
}
