package io.bhealth.lsf;

import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One job's part of {@code bhist -l} or {@code bjobs -UF}: a heading, the submission, and events.
 *
 * @param heading all before the submission, much of which is the submitter's own text
 * @param submitted the time of submission, as LSF wrote it
 * @param queue null where the submission does not name it
 * @param events all after the submission
 */
record JobBlock(
    JobId id,
    String heading,
    String submission,
    String submitted,
    String fromHost,
    @Nullable String queue,
    List<String> events) {
  private static final Pattern SEPARATOR = Pattern.compile("(?md)^-{60,}\\r?\\n(?=\\s*Job <\\d)");
  private static final Pattern ID = Wrapped.pattern("Job <(\\d{1,10}(?:\\[\\d{1,9}])?)>");
  private static final Pattern SUBMITTED =
      Pattern.compile(
          "(" + Wrapped.TIME + "): Submitted from host ?<([^>]*)>(?:[^<]*Queue ?<([^>]+)>)?");

  static List<JobBlock> allIn(Reply reply) {
    return SEPARATOR
        .splitAsStream(reply.stdout())
        .flatMap(block -> parse(List.of(block.split("\r?\n", -1))).stream())
        .toList();
  }

  JobFiles files() {
    return OutputPaths.inHistory(id, submission, events);
  }

  private static Optional<JobBlock> parse(List<String> lines) {
    List<String> entries =
        Wrapped.entries(lines).stream()
            .map(Wrapped::join)
            .dropWhile(entry -> !ID.matcher(entry).lookingAt())
            .toList();
    // The last submission is the real one: any before it is part of the name or the command.
    for (int at = entries.size() - 1; at > 0; at--) {
      Matcher submission = SUBMITTED.matcher(entries.get(at));
      if (submission.lookingAt()) {
        String id = ID.matcher(entries.get(0)).results().findFirst().orElseThrow().group(1);
        return Optional.of(
            new JobBlock(
                JobId.parse(id).orElseThrow(),
                String.join("\n", entries.subList(0, at)),
                entries.get(at),
                submission.group(1),
                submission.group(2),
                submission.group(3),
                entries.subList(at + 1, entries.size())));
      }
    }
    return Optional.empty();
  }
}
