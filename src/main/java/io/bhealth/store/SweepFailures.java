package io.bhealth.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import java.time.Instant;
import java.util.Map;

/**
 * The poller's sweeps that stored nothing.
 *
 * @param inARow how many since its last that worked
 * @param problem that of the last, in one printable line
 */
@Internal
public record SweepFailures(long total, long inARow, Instant last, String problem) {
  private static final SweepFailures NONE = new SweepFailures(0, 0, Instant.EPOCH, "");

  public static SweepFailures read(Tables tables) {
    return tables
        .facts()
        .find(Facts.Fact.SWEEP_FAILURES)
        .map(text -> Json.read(text.getBytes(UTF_8)))
        .map(
            json ->
                new SweepFailures(
                    json.amount("total"),
                    json.amount("in_a_row"),
                    json.time("last"),
                    json.text("problem")))
        .orElse(NONE);
  }

  public static void add(Tables tables, Instant time, String problem) {
    SweepFailures before = read(tables);
    new SweepFailures(before.total + 1, before.inARow + 1, time, Words.printable(problem))
        .write(tables);
  }

  /** A sweep has worked. */
  public static void end(Tables tables) {
    SweepFailures before = read(tables);
    if (before.inARow > 0) {
      new SweepFailures(before.total, 0, before.last, before.problem).write(tables);
    }
  }

  private void write(Tables tables) {
    tables
        .facts()
        .put(
            Facts.Fact.SWEEP_FAILURES,
            Columns.text(
                Map.of(
                    "total", total,
                    "in_a_row", inARow,
                    "last", last.toEpochMilli(),
                    "problem", problem)));
  }
}
