package io.bhealth.answers;

import io.bhealth.model.Labels;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers against truth. Every answer counts, whenever it was asked for. */
final class Scoreboard {
  private static final String LABEL = "%-44s";

  private record Entry(Plan plan, Question question) {
    Job job() {
      return question.job();
    }
  }

  private final List<Entry> entries = new ArrayList<>();

  void add(Plan plan, List<Question> questions) {
    questions.forEach(question -> entries.add(new Entry(plan, question)));
  }

  long jobs(Predicate<Question> test) {
    return questions(test).map(Question::job).distinct().count();
  }

  long answers(Predicate<Question> test) {
    return questions(test).count();
  }

  boolean meetsTargets() {
    return jobs(Question::isMiss) == 0
        && jobs(Question::blamesAKillOnTheNetwork) == 0
        && answers(Question::isWrongYes) * 100 <= answers(question -> question.answer().isYes())
        && jobs(Scoreboard::isNeedlessUnknown) * 20 <= jobs(Scoreboard::isAnswerable);
  }

  String report() {
    return String.join(
        "\n",
        list("MISS", Question::isMiss)
            + list("WRONG YES", Question::isWrongYes)
            + list("KILLED, BUT POSSIBLY", Scoreboard::isDoubtedKill),
        table("TRUTH", entry -> List.of(truth(entry.job()))),
        table("FAULT ON A USED LINK", entry -> faults(entry.job())),
        table("KILLED, AND NOT TOUCHED", entry -> kill(entry.question())),
        table("JOB", entry -> List.of(Labels.of(entry.job().queue) + ", " + entry.job().usage())),
        table("HOSTS", entry -> List.of(size(entry.job()))),
        table("SITE", entry -> List.of(entry.plan().describe())),
        table("MISHAP", entry -> mishaps(entry.job())),
        table(
            "ASKED",
            entry -> List.of(entry.question().isPrompt() ? "within 15 s" : "after 2 to 15 min")),
        targets());
  }

  String list(String title, Predicate<Question> test) {
    return entries.stream()
        .filter(entry -> test.test(entry.question()))
        .map(
            entry ->
                "%s: seed %d job %s (%s), %s\n"
                    .formatted(
                        title,
                        entry.plan().seed(),
                        entry.job().id,
                        entry.plan().describe(),
                        entry.question().story()))
        .collect(Collectors.joining());
  }

  private String targets() {
    long yes = answers(question -> question.answer().isYes());
    long right = yes - answers(Question::isWrongYes);
    long answerable = jobs(Scoreboard::isAnswerable);
    long unknown = jobs(Scoreboard::isNeedlessUnknown);
    return String.format(
        Locale.ROOT,
        """
        %d jobs, %d answers
        Touched jobs answered "No": %d of %d (target: none)
        "Yes" answers that are right: %d of %d, %.2f%% (target: at least 99%%)
        Jobs with traffic on reporting hosts answered "Unknown": %d of %d, %.2f%% (target: at most 5%%)
        Killed, untouched jobs answered "Yes": %d of %d (target: none); "Possibly": %d; with the cause named: %d
        %s
        """,
        jobs(question -> true),
        entries.size(),
        jobs(Question::isMiss),
        jobs(question -> question.job().wasTouched()),
        right,
        yes,
        100.0 * right / yes,
        unknown,
        answerable,
        100.0 * unknown / answerable,
        jobs(Question::blamesAKillOnTheNetwork),
        jobs(Question::isAboutAKill),
        jobs(Scoreboard::isDoubtedKill),
        jobs(question -> question.isAboutAKill() && question.sentence().contains(" logged ")),
        meetsTargets() ? "Every target is met." : "A TARGET IS MISSED.");
  }

  /** An answer is in every row that applies to it. */
  private String table(String title, Function<Entry, List<String>> rowsOf) {
    Map<String, List<Question>> rows = new TreeMap<>();
    for (Entry entry : entries) {
      for (String row : rowsOf.apply(entry)) {
        rows.computeIfAbsent(row, unused -> new ArrayList<>()).add(entry.question());
      }
    }
    Map<String, Predicate<Question>> columns = new LinkedHashMap<>();
    columns.put("answers", question -> true);
    for (Answer answer : Answer.values()) {
      columns.put(answer.heading, question -> question.answer() == answer);
    }
    columns.put("misses", Question::isMiss);
    columns.put("wrong Yes", Question::isWrongYes);
    StringBuilder text = new StringBuilder(line(title, columns.keySet(), heading -> heading));
    rows.forEach(
        (row, questions) ->
            text.append(
                line(
                    row,
                    columns.keySet(),
                    heading -> questions.stream().filter(columns.get(heading)).count())));
    return text.toString();
  }

  private static String line(String label, Set<String> headings, Function<String, Object> cell) {
    return headings.stream()
        .map(
            heading ->
                String.format("%" + (Math.max(5, heading.length()) + 2) + "s", cell.apply(heading)))
        .collect(Collectors.joining("", LABEL.formatted(label), "\n"));
  }

  private Stream<Question> questions(Predicate<Question> test) {
    return entries.stream().map(Entry::question).filter(test);
  }

  /** Whether the job had traffic, and the sampler worked on all its hosts. */
  private static boolean isAnswerable(Question question) {
    return question.job().hasTraffic()
        && !question.job().lastRun().mishaps.contains(Run.Mishap.SILENT_HOST);
  }

  static boolean isNeedlessUnknown(Question question) {
    return isAnswerable(question) && question.answer() == Answer.UNKNOWN;
  }

  private static boolean isDoubtedKill(Question question) {
    return question.isAboutAKill()
        && !question.job().wasTouched()
        && question.answer() == Answer.POSSIBLY;
  }

  private static List<String> kill(Question question) {
    Run run = question.about();
    return question.isAboutAKill()
        ? List.of(
            Labels.of(run.killer)
                + (run.mishaps.contains(Run.Mishap.SHARED_HOST) ? ", shared host" : ", own hosts")
                + (run.job.rails == Job.Rails.NONE ? "" : ", with peers"))
        : List.of();
  }

  private static String truth(Job job) {
    if (job.wasTouched()) {
      return job.lastRun().wasTouched()
          ? "touched, in its last run"
          : "touched, only in an earlier run";
    }
    if (job.runs.stream().anyMatch(run -> !run.faults(false).isEmpty())) {
      return "untouched, a fault on a link it did not use";
    }
    return job.hasTraffic() ? "untouched, with traffic" : "untouched, without traffic";
  }

  private static List<String> faults(Job job) {
    return job.runs.stream()
        .flatMap(run -> run.faults(true).stream())
        .distinct()
        .map(Labels::of)
        .toList();
  }

  private static List<String> mishaps(Job job) {
    return Stream.concat(
            job.runs.stream().flatMap(run -> run.mishaps.stream()).distinct().map(Labels::of),
            job.runs.size() > 1 ? Stream.of("requeued") : Stream.empty())
        .toList();
  }

  private static String size(Job job) {
    return job.size == 1
        ? " 1"
        : job.size <= 4
            ? " 2 to 4"
            : job.size <= 16 ? " 5 to 16" : job.size < 64 ? "17 to 63" : "64";
  }
}
