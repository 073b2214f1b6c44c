package io.bhealth.ib.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.ib.FabricException;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dump's lines, stripped, and the cells in them. No line can fill the memory. */
final class DumpLines {
  private static final int LONGEST_LINE = 1 << 20;

  private final BufferedReader reader;
  private long number;

  DumpLines(InputStream in) {
    this.reader = new BufferedReader(new InputStreamReader(new Bounded(in), UTF_8), 1 << 16);
  }

  /** The next line that holds more than blanks and commas; null at the end. */
  @Nullable String next() throws IOException {
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      String text = (number++ == 0 ? line.replace("\uFEFF", "") : line).strip();
      if (!withoutPadding(text).isEmpty()) {
        return text;
      }
    }
    return null;
  }

  long number() {
    return number;
  }

  /** A spreadsheet pads short lines with commas. */
  static String withoutPadding(String line) {
    int end = line.length();
    while (end > 0 && (line.charAt(end - 1) == ',' || line.charAt(end - 1) == ' ')) {
      end--;
    }
    return line.substring(0, end);
  }

  /**
   * How ibdiagnet escapes a quote in a node's description is not known, so a quoted cell ends only
   * at a quote before a comma or the end of the line.
   */
  static List<String> cells(String line) {
    List<String> cells = new ArrayList<>();
    for (int start = 0; start <= line.length(); ) {
      start = afterBlanks(line, start);
      int close = line.startsWith("\"", start) ? closingQuote(line, start) : -1;
      int comma = line.indexOf(',', Math.max(start, close));
      int end = comma < 0 ? line.length() : comma;
      String cell =
          close < 0
              ? line.substring(start, end)
              : line.substring(start + 1, close).replace("\"\"", "\"");
      cells.add(cell.strip());
      start = end + 1;
    }
    return cells;
  }

  private static int closingQuote(String line, int open) {
    for (int at = line.indexOf('"', open + 1); at >= 0; at = line.indexOf('"', at + 1)) {
      int next = afterBlanks(line, at + 1);
      if (next == line.length() || line.charAt(next) == ',') {
        return at;
      }
    }
    return -1;
  }

  private static int afterBlanks(String line, int from) {
    int at = from;
    while (at < line.length() && line.charAt(at) == ' ') {
      at++;
    }
    return at;
  }

  private static final class Bounded extends FilterInputStream {
    private int length;

    Bounded(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int most) throws IOException {
      int count = in.read(bytes, offset, most);
      for (int i = offset; i < offset + count; i++) {
        length = bytes[i] == '\n' || bytes[i] == '\r' ? 0 : length + 1;
      }
      if (length > LONGEST_LINE) {
        throw new FabricException("a line is longer than 1 MB, so this is not an ibdiagnet dump");
      }
      return count;
    }
  }
}
