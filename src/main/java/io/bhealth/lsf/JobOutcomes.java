package io.bhealth.lsf;

import io.bhealth.model.LsfJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code bhist -l}: how jobs ended and what they used, all in one call. */
final class JobOutcomes {
  /** Well within what the kernel allows a command line. */
  private static final int IDS_PER_CALL = 20_000;

  private static final Pattern PROJECT = Wrapped.pattern(">, User <[^<>\\s]+>, Project <(.*?)>, ");
  private static final Pattern SUBMITTED =
      Pattern.compile(Wrapped.TIME + ": Submitted from host ?<([^>]*)>");
  private static final Pattern ENDED = Pattern.compile(Wrapped.TIME + ": (?:Done|Exited)");
  private static final Pattern EXIT_CODE = Wrapped.pattern("Exited with exit code (\\d+)");
  private static final Pattern CPU_TIME = Wrapped.pattern("CPU time used is (\\d+(?:\\.\\d+)?)");
  private static final Pattern USAGE = Pattern.compile("((?:MAX|AVG|MEM|CPU) [A-Za-z ]+):([^;]*)");

  private JobOutcomes() {}

  static List<Row> ask(Client client, List<Row> jobs) throws LsfException {
    List<String> ids = jobs.stream().map(job -> job.get("JOBID")).distinct().toList();
    // Of a reused id, the newest job comes last.
    Map<String, Row> found = new HashMap<>();
    for (int from = 0; from < ids.size(); from += IDS_PER_CALL) {
      List<String> arguments = new ArrayList<>(List.of("-l"));
      arguments.addAll(ids.subList(from, Math.min(ids.size(), from + IDS_PER_CALL)));
      for (List<String> block : Bhist.blocks(client.run("bhist", arguments))) {
        parse(block).ifPresent(row -> found.put(row.get("FULL_ID"), row));
      }
    }
    return jobs.stream().flatMap(job -> Stream.ofNullable(found.get(job.get("FULL_ID")))).toList();
  }

  /** Empty for a job that has not ended, as after a requeue. */
  private static Optional<Row> parse(List<String> block) {
    return JobHistory.parse(block)
        .map(JobHistory::job)
        .filter(LsfJob::isFinished)
        .map(job -> row(job, Wrapped.entries(block).stream().map(Wrapped::join).toList()));
  }

  private static Row row(LsfJob job, List<String> entries) {
    // All before the last submission is the submitter's own text.
    int submission = entries.size() - 1;
    while (submission > 0 && !SUBMITTED.matcher(entries.get(submission)).lookingAt()) {
      submission--;
    }
    Map<String, String> cells = new HashMap<>(JobUsage.row(job).with(job.id()).cells());
    cells.put("PROJ_NAME", first(PROJECT, String.join("\n", entries.subList(0, submission))));
    cells.put("FROM_HOST", first(SUBMITTED, entries.get(submission)));
    for (String entry : entries.subList(submission + 1, entries.size())) {
      if (ENDED.matcher(entry).lookingAt()) {
        cells.put("EXIT_CODE", first(EXIT_CODE, entry));
        cells.put("CPU_TIME", first(CPU_TIME, entry));
      } else if (USAGE.matcher(entry.strip()).lookingAt()) {
        USAGE
            .matcher(entry)
            .results()
            .forEach(use -> cells.put(use.group(1).toUpperCase(Locale.ROOT), use.group(2).strip()));
      }
    }
    boolean done = job.status().equals("DONE");
    cells.put("OUTCOME", done ? "success" : "failure");
    if (done) {
      cells.put("EXIT_CODE", "0");
    }
    return new Row(cells);
  }

  private static String first(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    return matcher.find() ? matcher.group(1) : "";
  }
}
