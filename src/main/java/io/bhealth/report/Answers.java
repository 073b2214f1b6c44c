package io.bhealth.report;

import io.bhealth.congestion.Part;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.Span;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Labels;
import io.bhealth.model.Traffic;
import io.bhealth.model.Verdict;
import io.bhealth.model.Words;
import io.bhealth.report.congestion.JobCongestion;
import io.bhealth.store.JobSummaries;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one sentence that answers "was it the network?". Only a failure earns a yes, and only loaded,
 * fully measured links earn a no.
 */
public final class Answers {
  private Answers() {}

  public static String of(JobRun run) {
    Dispatch dispatch = run.dispatch();
    String job = "job " + dispatch.id();
    List<HostRun> refusals = run.refusals();
    if (!refusals.isEmpty()) {
      return "Refused: "
          + job
          + " did not start, because of a fault on "
          + refusals.get(0).host()
          + others(refusals.size() - 1, "host")
          + " ("
          + refusals.get(0).refusal()
          + ").";
    }
    String length = Words.duration(run.length());
    String seen =
        " on "
            + Words.count(dispatch.hostCount(), "host")
            + " in "
            + length
            + " "
            + upTo(run.peakLoad());
    Optional<JobCongestion.Involvement> tree = run.seen().congestion().main();
    if (dispatch.verdict() == Verdict.CONGESTED && tree.isPresent()) {
      return inTree(job, tree.get());
    }
    return switch (dispatch.verdict()) {
      case DEGRADED, ERRORS, CONGESTED ->
          fault(
              job,
              dispatch.findings(),
              dispatch.isRunning(),
              finding -> isSure(finding, Span.of(dispatch.runs())));
      case INCOMPLETE -> incomplete(run, job, seen);
      case IDLE ->
          "No result: every link of "
              + job
              + " was idle for its "
              + length
              + ", and idle links prove nothing.";
      case CLEAN -> "No: " + job + " met no fault" + seen + ".";
    };
  }

  public static String of(JobAnswer.Array array) {
    String elements = Words.count(array.elements().size(), "element");
    String job = "job " + array.id();
    Map<Verdict, Integer> counts = array.counts();
    return switch (array.verdict()) {
      case DEGRADED, ERRORS, CONGESTED -> {
        Finding worst = array.findings().get(0).finding();
        long touched =
            array.findings().stream()
                .filter(touch -> touch.finding().kind() == worst.kind())
                .map(touch -> touch.job().id())
                .distinct()
                .count();
        yield fault(
            touched + " of " + elements + " of " + job,
            array.findings().stream().map(JobSummaries.Touch::finding).toList(),
            array.isRunning(),
            finding ->
                array.findings().stream()
                    .anyMatch(
                        touch ->
                            touch.finding().equals(finding)
                                && isSure(
                                    finding, new Span(touch.job().start(), touch.job().end()))));
      }
      case INCOMPLETE ->
          array.findings().isEmpty() && array.isRunning()
              ? "Not so far: "
                  + job
                  + " is still running, and has met no fault in "
                  + elements
                  + "."
              : "Unknown: "
                  + job
                  + " showed no fault, but was not fully measured in "
                  + counts.get(Verdict.INCOMPLETE)
                  + " of "
                  + elements
                  + ".";
      case IDLE ->
          "No result: every link was idle in the "
              + elements
              + " of "
              + job
              + ", and idle links prove nothing.";
      case CLEAN ->
          "No: "
              + job
              + " met no fault in "
              + elements
              + (counts.containsKey(Verdict.IDLE)
                  ? ", though " + counts.get(Verdict.IDLE) + " left every link idle."
                  : ".");
    };
  }

  /** A rise between sweeps that reach beyond the job may not have been in it. */
  private static boolean isSure(Finding finding, Span job) {
    Evidence rise = finding.evidence();
    return finding.cable() == null
        || rise == null
        || (job.contains(rise.from()) && job.contains(rise.to()));
  }

  private static String fault(
      String subject, List<Finding> findings, boolean running, Predicate<Finding> isSure) {
    Optional<Finding> failure =
        findings.stream().filter(Finding::isFailure).filter(isSure).findFirst();
    Finding worst = failure.orElse(findings.get(0));
    long places =
        findings.stream()
            .filter(other -> other.kind() == worst.kind())
            .map(Finding::place)
            .distinct()
            .count();
    Evidence evidence = worst.evidence();
    String detail =
        worst.kind() == FindingKind.CONGESTION
            ? " (not a hardware fault)"
            : " ("
                + worst.summary()
                + (evidence == null ? "" : " " + Words.load(evidence.load()))
                + ")";
    String more = others(places - 1, "port");
    return (failure.isPresent() ? "Yes: " : "Possibly: ")
        + (running ? "so far " : "")
        + subject
        + " "
        + worst.kind().happened()
        + " on "
        + worst.place()
        + (worst.host() == null ? ", on the job's routes" : "")
        + (worst.kind() == FindingKind.CONGESTION ? more + detail : detail + more)
        + ".";
  }

  private static String incomplete(JobRun run, String job, String seen) {
    Dispatch dispatch = run.dispatch();
    if (dispatch.findings().isEmpty()) {
      if (!dispatch.isRunning()) {
        return "Unknown: "
            + job
            + " showed no fault, but the load on its links could not be measured.";
      }
      return run.length().isZero()
          ? "Not so far: "
              + job
              + " is still running, and has had no sample since it started on good links."
          : "Not so far: " + job + " is still running, and has met no fault" + seen + ".";
    }
    Finding first = dispatch.findings().get(0);
    long hosts = dispatch.findings().stream().map(Finding::host).distinct().count();
    return "Unknown: "
        + job
        + " showed no fault"
        + (dispatch.isRunning() ? " so far" : "")
        + ", but was not fully measured on "
        + first.place()
        + " ("
        + first.summary()
        + ")"
        + others(hosts - 1, "host")
        + ".";
  }

  private static String others(long number, String noun) {
    return number == 0 ? "" : " and " + Words.count(number, "other " + noun);
  }

  private static String upTo(@Nullable Double load) {
    if (load == null) {
      return "at unknown load";
    }
    return Traffic.isIdle(load) ? "with idle links" : "at up to " + Words.percent(load) + " load";
  }

  /** The port that waited most is usually a victim, so the answer names the root. */
  private static String inTree(String job, JobCongestion.Involvement one) {
    return "Possibly: %s %s congestion rooted at %s (%s confidence)."
        .formatted(
            job,
            one.part().role() == Part.Role.FEEDS ? "caused" : "suffered",
            one.tree().root(),
            Labels.of(one.part().confidence()));
  }
}
