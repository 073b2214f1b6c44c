package io.bhealth.report.text;

import io.bhealth.model.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Columns as wide as their widest cell. A row is never wrapped, so that grep finds it whole. */
final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private int statusColumn = -1;

  Table(String... headings) {
    rows.add(List.of(headings));
  }

  /** Names the column whose words are coloured. */
  Table withStatusIn(String heading) {
    statusColumn = rows.get(0).indexOf(heading);
    return this;
  }

  /** Null, for unknown or none, shows as a dash. */
  void row(@Nullable Object... cells) {
    rows.add(
        Arrays.stream(cells).map(cell -> Words.printable(Objects.toString(cell, "-"))).toList());
  }

  String render(Style style) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        line.append(column == statusColumn ? style.paint(cell) : cell);
        line.append(" ".repeat(widths[column] - cell.length() + 2));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
