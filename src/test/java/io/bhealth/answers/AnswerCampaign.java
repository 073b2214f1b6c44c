package io.bhealth.answers;

import io.bhealth.config.ConfigException;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.text.JobText;
import io.bhealth.report.text.Style;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** Plays seeded sites, and scores the answer to "was it the network?" for each of their jobs. */
public final class AnswerCampaign {
  private AnswerCampaign() {}

  /** Takes a scratch directory, then the arguments of {@code examples/answers}. */
  public static void main(String[] arguments) {
    Path work = Path.of(arguments[0]);
    List<String> words = new ArrayList<>(List.of(arguments).subList(1, arguments.length));
    boolean everyTimer = words.remove("--every-timer");
    boolean unknowns = words.remove("--unknowns");
    if (words.get(0).equals("story")) {
      Plan plan = Plan.whole(Long.parseLong(words.get(1)), everyTimer);
      System.exit(tell(work, plan, Long.parseLong(words.get(2))) ? 0 : 2);
    }
    List<Plan> plans =
        LongStream.rangeClosed(Long.parseLong(words.get(0)), Long.parseLong(words.get(1)))
            .mapToObj(seed -> Plan.whole(seed, everyTimer))
            .toList();
    Scoreboard board = score(work, plans);
    if (unknowns) {
      System.out.print(board.list("UNKNOWN", Scoreboard::isNeedlessUnknown));
    }
    System.out.print(board.report());
    System.exit(board.meetsTargets() ? 0 : 1);
  }

  static Scoreboard score(Path work, List<Plan> plans) {
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      Map<Plan, CompletableFuture<List<Question>>> games = new LinkedHashMap<>();
      plans.forEach(
          plan ->
              games.put(plan, CompletableFuture.supplyAsync(() -> questions(work, plan), threads)));
      Scoreboard board = new Scoreboard();
      games.forEach((plan, game) -> board.add(plan, game.join()));
      return board;
    } finally {
      threads.shutdownNow();
    }
  }

  private static List<Question> questions(Path work, Plan plan) {
    List<Question> questions = new ArrayList<>();
    play(work, plan, (question, found) -> questions.add(question), () -> false);
    System.err.println("played seed " + plan.seed() + ": " + plan.describe());
    return questions;
  }

  /**
   * Prints the truth and the whole report for each question about a job, if there is such a job.
   */
  private static boolean tell(Path work, Plan plan, long id) {
    if (id < 1 || id > plan.jobs()) {
      System.err.println("a seed has the jobs 1 to " + plan.jobs());
      return false;
    }
    AtomicBoolean told = new AtomicBoolean();
    play(
        work,
        plan,
        (question, found) -> {
          if (question.job().id.id() == id) {
            System.out.printf(
                "Seed %d (%s), %s%n%n", plan.seed(), plan.describe(), question.story());
            if (found instanceof JobAnswer.Single single) {
              System.out.println(JobText.of(single, new Style(ZoneOffset.UTC, false), false));
            }
            told.set(!question.isPrompt());
          }
        },
        told::get);
    return true;
  }

  private static void play(
      Path work, Plan plan, BiConsumer<Question, JobAnswer> listener, BooleanSupplier enough) {
    try (Site site = new Site(plan, Files.createTempDirectory(work, "site"), listener)) {
      site.play(enough);
    } catch (IOException | ConfigException | RuntimeException e) {
      throw new IllegalStateException("seed " + plan.seed(), e);
    }
  }
}
