package io.bhealth.report;

import io.bhealth.model.Limits;
import io.bhealth.report.SimulatedMonth.Fault;
import io.bhealth.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Scores {@code suspects} on simulated months, for {@code examples/score-suspects}. */
public final class SuspectsScore {
  static final Instant END = Instant.parse("2026-03-31T23:00:00Z");

  /** The planted faults that are not in the top ten, and those listed that were not planted. */
  record Result(List<Fault> missed, List<String> innocent) {}

  private SuspectsScore() {}

  /** Takes a directory to work in, the first seed and the last. */
  public static void main(String[] arguments) throws SQLException, IOException {
    boolean met = true;
    for (long seed = Long.parseLong(arguments[1]); seed <= Long.parseLong(arguments[2]); seed++) {
      Result planted = score(Path.of(arguments[0]), seed, true);
      Result none = score(Path.of(arguments[0]), seed, false);
      System.out.printf(
          "seed %d: %d of 10 in the top ten, missed %s, others listed %s; with none planted, listed %s%n",
          seed,
          10 - planted.missed().size(),
          planted.missed(),
          planted.innocent(),
          none.innocent());
      met &= planted.missed().size() <= 1 && none.innocent().size() <= 2;
    }
    System.exit(met ? 0 : 1);
  }

  static Result score(Path directory, long seed, boolean plant) throws SQLException, IOException {
    Path file = directory.resolve("month.db");
    SimulatedMonth month = new SimulatedMonth(seed, plant, END);
    month.writeTo(file);
    List<String> listed;
    long began = System.nanoTime();
    try (Store store = Store.open(file.toString())) {
      listed =
          store
              .read(
                  tables ->
                      new SuspectsQuery(
                              tables, Limits.defaults(), END.minus(Duration.ofDays(30)), END)
                          .list(100))
              .stream()
              .map(report -> report.suspect().subject().name())
              .toList();
    }
    System.err.printf("the query took %.1f s%n", (double) (System.nanoTime() - began) / 1e9);
    Files.delete(file);
    List<String> top = listed.subList(0, Math.min(10, listed.size()));
    List<String> guilty = month.planted.keySet().stream().map(month::nameOf).toList();
    return new Result(
        month.planted.keySet().stream()
            .filter(fault -> !top.contains(month.nameOf(fault)))
            .toList(),
        listed.stream().filter(name -> !guilty.contains(name)).toList());
  }
}
