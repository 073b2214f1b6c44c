package io.bhealth.lsf;

import io.bhealth.model.LsfJob;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job as its part of {@code bhist -l} tells it. */
record JobHistory(LsfJob job, JobBlock block) {
  private static final Pattern NAMED = Wrapped.pattern("Job <[^>]*>, Job Name <");
  private static final Pattern OWNER = Wrapped.pattern(">, User <([^<>\\s]+)>, Project <");
  private static final Pattern EVENT =
      Pattern.compile("(" + Wrapped.TIME + "): (.*)", Pattern.DOTALL);
  private static final Pattern DISPATCHED =
      Wrapped.pattern(
          "(?:\\[\\d+] )?(?:[Dd]ispatched|The pre-exec command is started on|The batch job command is started on)[^<]*([^,;]*)(?:, Allocated[^<]*([^,;]*))?");

  /** Empty if the submitter's own text leaves the job's owner in doubt. */
  static Optional<JobHistory> of(JobBlock block) {
    return job(block).map(job -> new JobHistory(job, block));
  }

  boolean isSameArray(JobHistory other) {
    return job.id().index() > 0
        && other.job.id().index() > 0
        && block.submitted().equals(other.block.submitted())
        && job.user().equals(other.job.user());
  }

  private static Optional<LsfJob> job(JobBlock block) {
    String heading = block.heading();
    // The name comes before the owner and the command after it, and either can imitate it.
    List<MatchResult> owners = OWNER.matcher(heading).results().toList();
    if (owners.stream().map(owner -> owner.group(1)).distinct().count() != 1) {
      return Optional.empty();
    }
    MatchResult owner = owners.get(0);
    Matcher named = NAMED.matcher(heading);
    String name = named.lookingAt() ? heading.substring(named.end(), owner.start()) : null;
    String status = "PEND";
    String hosts = "";
    String began = "";
    Duration length = null;
    for (String entry : block.events()) {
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

    return Optional.of(
        new LsfJob(
            block.id(),
            owner.group(1),
            block.queue(),
            name,
            status,
            Slots.of(status, hosts),
            block.files(),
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
