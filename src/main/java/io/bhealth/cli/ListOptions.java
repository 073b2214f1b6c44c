package io.bhealth.cli;

import io.bhealth.model.json.Json;
import io.bhealth.report.csv.Csv;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The form and the length of a list. One that was cut always says so. */
final class ListOptions {
  private static final int TABLE_ROWS = 100;
  private static final int DATA_ROWS = 100_000;

  @Option(names = "--json", description = "Print a JSON array.")
  boolean json;

  @Option(names = "--csv", description = "Print CSV with a header line.")
  boolean csv;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description =
          "At most N entries, or 0 for all (default: 100, or 100000 with --json or --csv).")
  @Nullable Integer limit;

  /** Checks the options, and returns a limit to which one can be added. */
  int checkedLimit() {
    if (json && csv) {
      throw CommandFailure.usage("choose --json or --csv, not both");
    }
    if (limit == null) {
      return isTable() ? TABLE_ROWS : DATA_ROWS;
    }
    if (limit < 0) {
      throw CommandFailure.usage("--limit must be 0 or more");
    }
    return limit == 0 || limit == Integer.MAX_VALUE ? Integer.MAX_VALUE - 1 : limit;
  }

  boolean isTable() {
    return !json && !csv;
  }

  /** Prints as many of the first items as the limit allows. */
  <T> void print(
      Invocation invocation,
      List<T> all,
      Function<T, Map<String, Object>> toJson,
      List<String> columns,
      Function<List<T>, String> toTable)
      throws IOException {
    List<T> items = all.subList(0, Math.min(checkedLimit(), all.size()));
    if (json) {
      invocation.printJson(Json.list(items, toJson));
    } else if (csv) {
      Csv.write(invocation.out(), columns, items.stream().map(toJson).toList());
    } else if (items.isEmpty()) {
      invocation.message("nothing to list");
    } else {
      invocation.out().print(toTable.apply(items));
    }
    invocation.out().flush();
  }

  void reportCut(Invocation invocation, String shown) {
    invocation.message("the list was cut to " + shown + "; --limit 0 shows all");
  }
}
