package io.bhealth.campaign;

import io.bhealth.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Plays seeded cells under bhealth and both baselines, and prints the scores side by side. */
public final class Campaign {
  private static final String ROW = "%-60s %10s %10s %10s%n";

  private Campaign() {}

  /** Takes a scratch directory, then the arguments of {@code examples/campaign}. */
  public static void main(String[] arguments) {
    Path work = Path.of(arguments[0]);
    if (arguments[1].equals("story")) {
      play(
          work, Plan.whole(Long.parseLong(arguments[2]), modes(arguments[3]).get(0), arguments[4]));
      System.exit(0);
    }
    List<Plan> plans = new ArrayList<>();
    for (boolean sweeps : modes(arguments.length > 3 ? arguments[3] : "both")) {
      LongStream.rangeClosed(Long.parseLong(arguments[1]), Long.parseLong(arguments[2]))
          .forEach(seed -> plans.add(Plan.whole(seed, sweeps, null)));
    }
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    Map<String, List<CompletableFuture<List<Score>>>> games = new LinkedHashMap<>();
    for (Plan plan : plans) {
      games
          .computeIfAbsent(plan.mode(), unused -> new ArrayList<>())
          .add(CompletableFuture.supplyAsync(() -> playAll(work, plan), threads));
    }
    threads.shutdown();
    boolean met = true;
    for (Map.Entry<String, List<CompletableFuture<List<Score>>>> mode : games.entrySet()) {
      List<Score> totals = List.of(new Score(), new Score(), new Score());
      for (CompletableFuture<List<Score>> game : mode.getValue()) {
        IntStream.range(0, totals.size()).forEach(i -> totals.get(i).add(game.join().get(i)));
      }
      print(mode.getKey(), totals);
      met &= totals.get(0).meetsTargets();
    }
    System.exit(met ? 0 : 1);
  }

  /** The scores of bhealth, of link state only, and of limits on running totals. */
  static List<Score> playAll(Path work, Plan plan) {
    Cell linkState = new Cell(plan);
    Cell totals = new Cell(plan);
    List<Score> scores =
        List.of(
            play(work, plan),
            linkState.play(new Baseline(linkState, false)),
            totals.play(new Baseline(totals, true)));
    System.err.println("played seed " + plan.seed() + " " + plan.mode());
    return scores;
  }

  private static Score play(Path work, Plan plan) {
    Cell cell = new Cell(plan);
    try {
      Path directory = Files.createTempDirectory(work, "cell");
      try (Product product = new Product(cell, directory)) {
        return cell.play(product);
      } finally {
        HostFiles.remove(directory);
      }
    } catch (IOException | ConfigException | RuntimeException e) {
      throw new IllegalStateException(
          "seed %d %s, minute %d".formatted(plan.seed(), plan.mode(), cell.minute), e);
    }
  }

  private static List<Boolean> modes(String word) {
    return switch (word) {
      case "sweeps" -> List.of(true);
      case "no-sweeps" -> List.of(false);
      case "both" -> List.of(true, false);
      default -> throw new IllegalArgumentException("not sweeps, no-sweeps or both: " + word);
    };
  }

  private static void print(String mode, List<Score> scores) {
    BiConsumer<String, Function<Score, Object>> row =
        (name, figure) ->
            System.out.printf(
                ROW, Stream.concat(Stream.of(name), scores.stream().map(figure)).toArray());
    System.out.printf(ROW, mode.toUpperCase(Locale.ROOT), "bhealth", "link state", "totals");
    for (Measure measure : Measure.values()) {
      row.accept(measure.words, score -> score.get(measure));
      scores.stream()
          .flatMap(score -> score.byKind(measure).keySet().stream())
          .filter(kind -> !kind.isEmpty())
          .distinct()
          .sorted()
          .forEach(
              kind ->
                  row.accept("    " + kind, score -> score.byKind(measure).getOrDefault(kind, 0L)));
    }
    for (int percent : List.of(50, 90, 99, 100)) {
      row.accept(
          "minutes to close, " + percent + "%", score -> score.minutesToClose(percent / 100.0));
    }
    scores.get(0).mistakes.forEach(System.out::println);
    System.out.println();
  }
}
