package io.bhealth.lsf;

import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns what was given to {@code bsub -o} and {@code -e} into absolute paths. */
final class OutputPaths {
  private static final int LONGEST = 4096;
  private static final Pattern OUTPUT =
      Wrapped.pattern("Output File (?:\\(overwrite\\) )?<([^>]*)>");
  private static final Pattern ERROR = Wrapped.pattern("Error File (?:\\(overwrite\\) )?<([^>]*)>");
  private static final Pattern SUBMISSION_CWD = Wrapped.pattern("CWD <([^>]*)>");
  private static final Pattern EXECUTION_CWD = Wrapped.pattern("Execution CWD <([^>]*)>");
  private static final Pattern HOME = Wrapped.pattern("[Ee]xecution [Hh]ome <([^>]*)>");

  private final JobId id;
  private final String directory;

  /** Each is empty where LSF did not say. */
  OutputPaths(JobId id, String executionDirectory, String submissionDirectory, String home) {
    this.id = id;
    String given = executionDirectory.isEmpty() ? submissionDirectory : executionDirectory;
    this.directory =
        given.startsWith("$HOME") && !home.isEmpty()
            ? home + given.substring("$HOME".length())
            : given;
  }

  /** From a long format: the submission, and the events after it. */
  static JobFiles inHistory(JobId id, String submission, List<String> events) {
    String later = String.join("\n", events);
    return new OutputPaths(
            id, last(EXECUTION_CWD, later), last(SUBMISSION_CWD, submission), last(HOME, later))
        .resolve(ungarble(last(OUTPUT, submission)), ungarble(last(ERROR, submission)));
  }

  /** Until the job's first host has reported it, a relative name has no sure place. */
  static boolean namesExecutionDirectory(List<String> events) {
    return events.stream().anyMatch(EXECUTION_CWD.asPredicate());
  }

  JobFiles resolve(String stdout, String stderr) {
    return new JobFiles(resolve(stdout), resolve(stderr));
  }

  private @Nullable String resolve(String name) {
    String path =
        (name.startsWith("/") ? name : directory + "/" + name)
            .replace("%J", Long.toString(id.id()))
            .replace("%I", Integer.toString(id.index()));
    boolean absolute = name.startsWith("/") || directory.startsWith("/");
    return name.isEmpty()
            || !absolute
            || path.equals("/dev/null")
            || path.length() > LONGEST
            || path.contains("\0")
        ? null
        : path;
  }

  /**
   * Lava's {@code bhist -l} and {@code bjobs -l} pass the name through printf, which turns the
   * "%I.o" of "%I.out" into an octal number, and the "%I.e" of "%I.err" into a floating one.
   */
  private static String ungarble(String name) {
    return name.replaceFirst("(?<=%J[._-])[0-7]+ut\\z", "%I.out")
        .replaceFirst("(?<=%J[._-])-?(?:\\de[-+]\\d{2,3}|nan|inf)rr\\z", "%I.err");
  }

  private static String last(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .reduce("", (earlier, later) -> later);
  }
}
