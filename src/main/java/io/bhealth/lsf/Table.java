package io.bhealth.lsf;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A table with a heading, its cells parted by bars or by blanks. Columns go by the heading, so one
 * that this LSF lacks costs only itself.
 *
 * @param first the column that the heading starts with
 * @param figure a column that never holds a word, which tells a row from a stray message
 */
record Table(String first, String figure) {
  private static final Pattern BAR = Pattern.compile("\\|");
  private static final Pattern BLANKS = Pattern.compile("\\s+");
  private static final Pattern FIGURE = Pattern.compile("-?|\\*?\\d.*");
  private static final Set<String> FREE_TEXT =
      Set.of("RESOURCES", "RUNTIME", "PROJ_NAME", "GPU_ERROR");

  List<Row> parse(Reply reply) throws LsfException {
    return parse(reply, reply.orThrow().lines());
  }

  /** The same, from lines that have been mended. */
  List<Row> parse(Reply reply, List<String> lines) throws LsfException {
    List<String> table =
        lines.stream()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .dropWhile(line -> !line.startsWith(first))
            .toList();
    if (table.isEmpty()) {
      throw reply.lacks("table");
    }
    Pattern separator = table.get(0).contains("|") ? BAR : BLANKS;
    List<String> columns = separator.splitAsStream(table.get(0)).map(Table::column).toList();
    int limit = FREE_TEXT.contains(columns.get(columns.size() - 1)) ? columns.size() : -1;
    List<Row> rows =
        table.stream()
            .skip(1)
            .map(line -> separator.split(line, limit))
            .filter(cells -> cells.length == columns.size() || isUnavailable(cells))
            .map(cells -> row(columns, cells))
            .filter(row -> FIGURE.matcher(row.get(figure)).matches())
            .toList();
    if (!columns.contains(figure) || (rows.isEmpty() && table.size() > 1)) {
      throw reply.lacks("row that can be read");
    }
    return rows;
  }

  /** {@code lsload} gives such a host no further cells. */
  private static boolean isUnavailable(String[] cells) {
    return cells.length == 2 && cells[1].strip().equals("unavail");
  }

  private static String column(String heading) {
    String name = heading.strip().toUpperCase(Locale.ROOT).replace('/', '_');
    return name.equals("PRIO") ? "PRIORITY" : name;
  }

  private static Row row(List<String> columns, String[] cells) {
    Map<String, String> named = new HashMap<>();
    for (int at = 0; at < Math.min(cells.length, columns.size()); at++) {
      named.put(columns.get(at), cells[at].strip());
    }
    return new Row(named);
  }
}
