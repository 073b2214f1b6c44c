package io.bhealth.report.csv;

import io.bhealth.model.Words;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Writes a list's JSON objects as rows, so that CSV and JSON share their names and values. */
public final class Csv {
  public static final List<String> JOBS =
      List.of(
          "job_id",
          "job_index",
          "user",
          "queue",
          "name",
          "status",
          "verdict",
          "running",
          "start",
          "end",
          "host_count",
          "worst_finding");
  public static final List<String> HOSTS =
      List.of(
          "host",
          "health",
          "lsf_status",
          "closed_by",
          "pending",
          "held",
          "would_close",
          "exempt_until",
          "silent",
          "last_sample",
          "links",
          "notes");
  public static final List<String> ACTIONS = List.of("time", "host", "action", "reason", "jobs");

  public static final List<String> SUSPECTS =
      List.of(
          "rank",
          "kind",
          "name",
          "host",
          "score",
          "from",
          "to",
          "last_seen",
          "jobs",
          "slot_hours",
          "signs",
          "evidence");
  public static final List<String> SWEEPS =
      List.of("id", "time", "name", "load", "partial", "port_count");

  private static final Pattern FORMULA =
      Pattern.compile("[\\s\\p{Z}]*[=+@\\-\uFF1D\uFF0B\uFF20\uFF0D]");

  private Csv() {}

  public static void write(Appendable out, List<String> columns, List<Map<String, Object>> rows)
      throws IOException {
    CSVPrinter printer =
        new CSVPrinter(out, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
    printer.printRecord(columns);
    for (Map<String, Object> row : rows) {
      printer.printRecord(columns.stream().map(column -> cell(row.get(column))).toList());
    }
  }

  /** A spreadsheet takes a cell that starts with an apostrophe as text. */
  static String cell(@Nullable Object value) {
    String text =
        Words.printable(
            value instanceof List<?> list
                ? list.stream().map(String::valueOf).collect(Collectors.joining("; "))
                : Objects.toString(value, ""));
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}
