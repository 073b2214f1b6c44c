package io.bhealth.ib.dump;

import io.bhealth.ib.FabricException;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.FabricEnd;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The current row of a section, by column name in any letter case. A complaint never quotes a cell:
 * in a damaged row, any of them could be an M_Key.
 */
final class DumpRow {
  private static final Set<String> NO_VALUE = Set.of("", "n/a", "na", "err", "-1", "-2");

  /** {@code 0xfffffffffffffffe}: the device lacks the counter. */
  private static final long UNSUPPORTED = -2L;

  private final String section;
  private final List<String> header;
  private final Map<String, Integer> indexes = new HashMap<>();
  private List<String> cells = List.of();
  private long line;

  DumpRow(String section, String headerLine) {
    this.section = section;
    this.header =
        DumpLines.cells(DumpLines.withoutPadding(headerLine)).stream()
            .map(DumpRow::spelling)
            .toList();
  }

  void advance(String text, long number) {
    cells = DumpLines.cells(text);
    line = number;
    int filled = cells.size();
    while (filled > header.size() && cells.get(filled - 1).isEmpty()) {
      filled--;
    }
    // A message may hold a quote before a comma; nothing is counted from those sections.
    if (filled < header.size() || (filled > header.size() && !has("Summary"))) {
      throw problem(
          Words.count(filled, "value")
              + " under "
              + Words.count(header.size(), "column")
              + "; the file is truncated or damaged");
    }
  }

  String section() {
    return section;
  }

  boolean has(String column) {
    return index(column) >= 0;
  }

  /** Empty if there is no such column. */
  String text(String column) {
    int index = index(column);
    return index < 0 ? "" : cells.get(index);
  }

  boolean hasValue(String column) {
    String cell = text(column);
    return cell.length() >= 4 || !NO_VALUE.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Unsigned; null if there is no such column, or no value in it. */
  @Nullable Long number(String column) {
    if (!hasValue(column)) {
      return null;
    }
    String cell = text(column);
    try {
      long value =
          cell.regionMatches(true, 0, "0x", 0, 2)
              ? Long.parseUnsignedLong(cell, 2, cell.length(), 16)
              : Long.parseUnsignedLong(cell);
      return value == UNSUPPORTED ? null : value;
    } catch (NumberFormatException e) {
      throw problem(column + " is not an unsigned 64-bit number");
    }
  }

  /** The columns that have a value. */
  Map<String, Long> numbers(List<String> columns) {
    Map<String, Long> values = new HashMap<>();
    for (String column : columns) {
      Long value = number(column);
      if (value != null) {
        values.put(column, value);
      }
    }
    return values;
  }

  String guid(String column) {
    return "0x" + HexFormat.of().toHexDigits(required(column));
  }

  FabricEnd end() {
    return end("NodeGUID", "PortNum");
  }

  FabricEnd end(String guidColumn, String portColumn) {
    long port = required(portColumn);
    if (port < 0 || port > 255) {
      throw problem(portColumn + " is not a port number");
    }
    return new FabricEnd(guid(guidColumn), (int) port);
  }

  /** Refuses to keep more rows than any subnet can have. */
  void limit(Map<?, ?> kept) {
    if (kept.size() > DumpReader.MOST_PORTS) {
      throw problem("more than " + DumpReader.MOST_PORTS + " ports or nodes, which is the limit");
    }
  }

  long required(String column) {
    Long value = number(column);
    if (value == null) {
      throw problem(
          has(column)
              ? column + " has no value"
              : "the header has no " + column + " among its comma-separated columns");
    }
    return value;
  }

  private FabricException problem(String what) {
    return new FabricException("section " + section + ", line " + line + ": " + what);
  }

  private int index(String column) {
    return indexes.computeIfAbsent(column, name -> header.indexOf(spelling(name)));
  }

  private static String spelling(String column) {
    String lower = column.toLowerCase(Locale.ROOT);
    return lower.equals("portnumber") ? "portnum" : lower.replace("mionitor", "monitor");
  }
}
