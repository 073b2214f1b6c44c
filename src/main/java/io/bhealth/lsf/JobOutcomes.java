package io.bhealth.lsf;

import io.bhealth.model.Batches;
import io.bhealth.model.LsfJob;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code bhist -l}: how jobs ended and what they used, all in one call. */
final class JobOutcomes {

  private static final Pattern PROJECT = Wrapped.pattern(">, User <[^<>\\s]+>, Project <(.*?)>, ");
  private static final Pattern ENDED = Pattern.compile(Wrapped.TIME + ": (?:Done|Exited)");
  private static final Pattern EXIT_CODE = Wrapped.pattern("Exited with exit code (\\d+)");
  private static final Pattern CPU_TIME = Wrapped.pattern("CPU time used is (\\d+(?:\\.\\d+)?)");
  private static final Pattern USAGE = Pattern.compile("((?:MAX|AVG|MEM|CPU) [A-Za-z ]+):([^;]*)");

  private JobOutcomes() {}

  /**
   * By full id: those of the jobs that have ended, and the other ended elements of their arrays.
   */
  static Map<String, Row> ask(Client client, List<Row> jobs) throws LsfException {
    List<String> ids = jobs.stream().map(job -> job.get("JOBID")).distinct().toList();
    Map<String, Row> found = new LinkedHashMap<>();
    for (List<String> batch : Batches.of(ids, Bhist.IDS_PER_CALL)) {
      for (JobHistory history : Bhist.histories(client.run("bhist", List.of("-l"), batch))) {
        // A job that was requeued has not ended.
        if (history.job().isFinished()) {
          found.put(history.job().id().toString(), row(history));
        }
      }
    }
    return found;
  }

  private static Row row(JobHistory history) {
    LsfJob job = history.job();
    Map<String, String> cells = new HashMap<>(JobUsage.row(job).with(job.id()).cells());
    cells.put("PROJ_NAME", first(PROJECT, history.block().heading()));
    cells.put("FROM_HOST", history.block().fromHost());
    for (String entry : history.block().events()) {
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
