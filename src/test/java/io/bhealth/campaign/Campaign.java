package io.bhealth.campaign;

import io.bhealth.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Plays seeded cells under bhealth and both baselines, and prints the scores side by side. */
public final class Campaign {
  private static final int DAYS = 24;

  private Campaign() {}

  /** Takes a scratch directory, the first seed and the last. */
  public static void main(String[] arguments) {
    Path work = Path.of(arguments[0]);
    List<Score> totals = List.of(new Score(), new Score(), new Score());
    LongStream.rangeClosed(Long.parseLong(arguments[1]), Long.parseLong(arguments[2]))
        .parallel()
        .mapToObj(seed -> play(work, seed, DAYS))
        .toList()
        .forEach(cell -> IntStream.range(0, 3).forEach(i -> totals.get(i).add(cell.get(i))));

    String row = "%-52s %10s %10s %10s%n";
    System.out.printf(row, "", "bhealth", "link state", "totals");
    Set<String> measures =
        new TreeSet<>(Set.of("false closures", "missed faults", "rises blamed on the wrong job"));
    totals.forEach(score -> measures.addAll(score.counts.keySet()));
    BiConsumer<String, Function<Score, Object>> print =
        (name, figure) ->
            System.out.printf(
                row, Stream.concat(Stream.of(name), totals.stream().map(figure)).toArray());
    measures.forEach(measure -> print.accept(measure, score -> score.get(measure)));
    for (int percent : List.of(50, 90, 99, 100)) {
      print.accept(
          "minutes to close, " + percent + "%", score -> score.minutesToClose(percent / 100.0));
    }
    totals.get(0).mistakes.forEach(System.out::println);
    System.exit(totals.get(0).meetsTargets() ? 0 : 1);
  }

  /** The scores of bhealth, of link state only, and of limits on running totals. */
  static List<Score> play(Path work, long seed, int days) {
    Cell real = new Cell(seed, days);
    Cell linkState = new Cell(seed, days);
    Cell totals = new Cell(seed, days);
    try (Product product = new Product(real, Files.createDirectory(work.resolve("cell" + seed)))) {
      return List.of(
          real.play(product),
          linkState.play(new Baseline(linkState, false)),
          totals.play(new Baseline(totals, true)));
    } catch (IOException | ConfigException e) {
      throw new IllegalStateException("seed " + seed, e);
    } finally {
      System.err.println("played seed " + seed + " " + real.score.mistakes);
    }
  }
}
