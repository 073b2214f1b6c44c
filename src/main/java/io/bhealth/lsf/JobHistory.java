package io.bhealth.lsf;

import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One job's part of {@code bhist -l}: a heading, and then its events.
 *
 * @param submitted the time of submission, as LSF wrote it
 * @param heading all before the submission, much of which is the submitter's own text
 * @param events all after it
 */
record JobHistory(
    LsfJob job, String submitted, String fromHost, String heading, List<String> events) {
  private static final Pattern ID =
      Wrapped.pattern("Job <(\\d{1,10}(?:\\[\\d{1,9}])?)>(, Job Name <)?");
  private static final Pattern OWNER = Wrapped.pattern(">, User <([^<>\\s]+)>, Project <");
  private static final Pattern EVENT =
      Pattern.compile("(" + Wrapped.TIME + "): (.*)", Pattern.DOTALL);
  private static final Pattern SUBMITTED =
      Pattern.compile(
          "(" + Wrapped.TIME + "): Submitted from host ?<([^>]*)>(?:[^<]*Queue ?<([^>]+)>)?");
  private static final Pattern DISPATCHED =
      Wrapped.pattern(
          "(?:\\[\\d+] )?(?:[Dd]ispatched|The pre-exec command is started on|The batch job command is started on)[^<]*([^,;]*)(?:, Allocated[^<]*([^,;]*))?");

  /** Empty if it is no job, or if the submitter's own text leaves its owner in doubt. */
  static Optional<JobHistory> parse(List<String> lines) {
    List<String> entries =
        Wrapped.entries(lines).stream()
            .map(Wrapped::join)
            .dropWhile(entry -> !ID.matcher(entry).lookingAt())
            .toList();
    // The last submission is the real one: any before it is part of the name or the command.
    for (int at = entries.size() - 1; at > 0; at--) {
      Matcher submission = SUBMITTED.matcher(entries.get(at));
      if (submission.lookingAt()) {
        String heading = String.join("\n", entries.subList(0, at));
        List<String> events = entries.subList(at + 1, entries.size());
        return job(heading, submission.group(3), entries.get(at), events)
            .map(
                job ->
                    new JobHistory(job, submission.group(1), submission.group(2), heading, events));
      }
    }
    return Optional.empty();
  }

  boolean isSameArray(JobHistory other) {
    return job.id().index() > 0
        && other.job.id().index() > 0
        && submitted.equals(other.submitted)
        && job.user().equals(other.job.user());
  }

  private static Optional<LsfJob> job(
      String heading, @Nullable String queue, String submission, List<String> events) {
    // The name comes before the owner and the command after it, and either can imitate it.
    List<MatchResult> owners = OWNER.matcher(heading).results().toList();
    Matcher id = ID.matcher(heading);
    if (!id.lookingAt() || owners.stream().map(owner -> owner.group(1)).distinct().count() != 1) {
      return Optional.empty();
    }
    MatchResult owner = owners.get(0);
    String name = id.group(2) == null ? null : heading.substring(id.end(), owner.start());
    String status = "PEND";
    String hosts = "";
    String began = "";
    Duration length = null;
    for (String entry : events) {
      Matcher event = EVENT.matcher(entry);
      if (!event.matches()) {
        continue;
      }
      Matcher dispatch = DISPATCHED.matcher(event.group(2));
      if (dispatch.lookingAt()) {
        hosts = Objects.requireNonNullElse(dispatch.group(2), dispatch.group(1));
        began = status.equals("RUN") ? began : event.group(1);
        length = null;
        status = "RUN";
      } else {
        String was = status;
        status = after(event.group(2), status);
        if (!status.equals(was)
            && (status.equals("DONE") || status.equals("EXIT"))
            && !was.equals("PEND")
            && length == null) {
          length = EventTimes.between(began, event.group(1)).orElse(null);
        }
      }
    }
    JobId jobId = JobId.parse(id.group(1)).orElseThrow();
    return Optional.of(
        new LsfJob(
            jobId,
            owner.group(1),
            queue,
            name,
            status,
            Slots.of(status, hosts),
            OutputPaths.inHistory(jobId, submission, events),
            length));
  }

  private static String after(String event, String status) {
    return switch (event.split("[^A-Za-z]", 2)[0]) {
      case "Pending" -> "PEND";
      case "Running" -> "RUN";
      case "Done" -> "DONE";
      case "Exited" -> "EXIT";
      case "Completed" -> event.startsWith("Completed <exit>") ? "EXIT" : status;
      case "Unknown" -> "UNKWN";
      case "Suspended" -> suspension(event, status);
      default -> status;
    };
  }

  private static String suspension(String event, String status) {
    if (status.equals("PEND") || status.equals("PSUSP")) {
      return "PSUSP";
    }
    return event.contains("user") ? "USUSP" : "SSUSP";
  }
}
