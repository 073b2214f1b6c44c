package io.bhealth.report;

import io.bhealth.congestion.Part;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.model.Bearing;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.OtherCause;
import io.bhealth.model.Traffic;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Verdict;
import io.bhealth.model.Weight;
import io.bhealth.model.Words;
import io.bhealth.report.congestion.JobCongestion;
import io.bhealth.store.JobSummaries;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one sentence that answers "was it the network?". Only a failure earns a yes, and only loaded,
 * fully measured links earn a no.
 */
public final class Answers {
  private Answers() {}

  private static final DateTimeFormatter TIME_OF_DAY =
      DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT);

  /** About the job as a whole: an earlier run may have met what its last did not. */
  @Internal
  public static String of(JobAnswer.Single job, ZoneId zone) {
    List<Dispatch> dispatches = job.dispatches();
    int place = Dispatch.mostTelling(dispatches);
    String answer = of(job.mostTelling(), zone);
    if (place == 0) {
      boolean again = dispatches.stream().skip(1).anyMatch(earlier -> earlier.weight().isFault());
      return answer + (again ? " An earlier run met a fault too." : "");
    }
    Dispatch latest = dispatches.get(0);
    return answer.replaceFirst(":", ", in an earlier run:")
        + " `--run "
        + (place + 1)
        + "` shows that one; the latest "
        + (latest.wasRefused()
            ? "was refused"
            : latest.isRunning()
                ? "is still running"
                : "ended with the verdict " + Labels.of(latest.verdict()))
        + ".";
  }

  public static String of(JobRun run) {
    return of(run, ZoneId.systemDefault());
  }

  @Internal
  public static String of(JobRun run, ZoneId zone) {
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
    Optional<String> cause = dispatch.likeliestCause().map(one -> logged(one, dispatch, zone));
    if (isNotTheNetwork(run)) {
      return "No: not the network. "
          + cause.orElseThrow()
          + caveat(dispatch)
          + hostsOwn(dispatch.findings());
    }
    return ofWhatRan(run, job) + reboots(dispatch) + cause.map(text -> " Also, " + text).orElse("");
  }

  /** With idle links there is no more to go by than the cause, so it has to be the job's own. */
  private static boolean isNotTheNetwork(JobRun run) {
    Dispatch dispatch = run.dispatch();
    return hasExited(dispatch)
        && dispatch.weight() == Weight.NOTHING
        && dispatch.verdict() != Verdict.INCOMPLETE
        && run.seen().awaitedPorts().isEmpty()
        && dispatch
            .likeliestCause()
            .filter(
                cause ->
                    dispatch.isNearTheEnd(cause)
                        && (dispatch.verdict() == Verdict.CLEAN || !cause.shared()))
            .isPresent();
  }

  private static String logged(OtherCause cause, Dispatch dispatch, ZoneId zone) {
    return "%s %s at %s%s.%s"
        .formatted(
            cause.host(),
            cause.what(),
            TIME_OF_DAY.format(cause.time().atZone(zone)),
            dispatch.isRunning()
                ? ""
                : ", "
                    + Words.duration(Duration.between(cause.time(), dispatch.end()).abs())
                    + " before the job "
                    + (hasExited(dispatch) ? "exited" : "ended"),
            cause.shared() ? " That host was shared, so it may have been another job's." : "");
  }

  private static boolean hasExited(Dispatch dispatch) {
    return dispatch.lsf() != null && dispatch.lsf().status().equals("EXIT");
  }

  private static String ofWhatRan(JobRun run, String job) {
    Dispatch dispatch = run.dispatch();
    List<Finding> findings = dispatch.findings();
    Optional<JobCongestion.Involvement> tree = run.seen().congestion().main();
    if (dispatch.verdict() == Verdict.CONGESTED
        && dispatch.weight().isFault()
        && tree.isPresent()) {
      return inTree(job, tree.get());
    }
    if (dispatch.weight().isFault()) {
      return fault(job, findings, dispatch.isRunning());
    }
    String length = Words.duration(run.length());
    String seen =
        " on "
            + Words.count(dispatch.hostCount(), "host")
            + " in "
            + length
            + " "
            + upTo(run.peakLoad());
    String answer;
    if (dispatch.weight() == Weight.UNKNOWN) {
      answer = unmeasured(run, job);
    } else if (dispatch.isRunning()) {
      answer =
          run.length().isZero()
              ? "Not so far: "
                  + job
                  + " is still running, and has had no sample since it started"
                  + (findings.isEmpty() ? " on good links." : ".")
              : "Not so far: " + job + " is still running, and has met no fault" + seen + ".";
    } else if (!run.seen().awaitedPorts().isEmpty()) {
      List<String> ports = run.seen().awaitedPorts();
      answer =
          "Not yet known: "
              + job
              + " showed no fault, but "
              + ports.get(0)
              + others(ports.size() - 1, "port")
              + " may have lost packets, and ethtool has not been read there since.";
    } else if (dispatch.verdict() == Verdict.CLEAN && dispatch.lsf() == null) {
      answer = onlyThoseThatReported(dispatch, "LSF does not know the job");
    } else if (dispatch.verdict() == Verdict.CLEAN) {
      answer = "No: " + job + " met no fault" + seen + "." + caveat(dispatch);
    } else if (dispatch.verdict() == Verdict.INCOMPLETE) {
      answer =
          "Unknown: " + job + " showed no fault, but the load on its links could not be measured.";
    } else {
      answer =
          "No result: every link of "
              + job
              + " was idle for its "
              + length
              + ", and idle links prove nothing.";
    }
    return answer + hostsOwn(findings);
  }

  private static String onlyThoseThatReported(Dispatch dispatch, String why) {
    return "Unknown: job "
        + dispatch.id()
        + " showed no fault on the "
        + Words.count(dispatch.runs().size(), "host")
        + " that reported, but "
        + why
        + ", so it may have had others.";
  }

  private static String caveat(Dispatch dispatch) {
    List<String> sampled =
        dispatch.runs().stream().filter(HostRun::isSampled).map(HostRun::host).toList();
    return sampled.isEmpty()
        ? ""
        : " For "
            + sampled.get(0)
            + others(sampled.size() - 1, "host")
            + " that rests on the "
            + (sampled.size() == 1 ? "host's" : "hosts'")
            + " own samples, not on hooks.";
  }

  private static String hostsOwn(List<Finding> findings) {
    return findings.stream()
        .filter(finding -> finding.bearing() == Bearing.UNUSED_PORT)
        .findFirst()
        .map(
            fault ->
                " It did not use "
                    + fault.place()
                    + ", whose fault ("
                    + fault.summary()
                    + ") is "
                    + (fault.host() == null ? "the fabric's." : "the host's."))
        .orElse("");
  }

  /** Where a fault is named too, since either may have been the cause. */
  private static String reboots(Dispatch dispatch) {
    List<OtherCause> causes = dispatch.reboots();
    return causes.isEmpty() || !dispatch.weight().isFault()
        ? ""
        : " Also, " + reboot(dispatch) + ".";
  }

  private static String reboot(Dispatch dispatch) {
    List<OtherCause> causes = dispatch.reboots();
    OtherCause first = causes.get(0);
    return first.host()
        + others(causes.size() - 1, "host")
        + (surelyRebooted(dispatch) ? " rebooted under job " : " may have rebooted under job ")
        + dispatch.id()
        + ", and came up "
        + Words.duration(Duration.between(dispatch.start(), first.time()))
        + " after the job began";
  }

  private static boolean surelyRebooted(Dispatch dispatch) {
    return dispatch.runs().stream().anyMatch(HostRun::surelyRebooted);
  }

  public static String of(JobAnswer.Array array) {
    String elements = Words.count(array.elements().size(), "element");
    String job = "job " + array.id();
    Map<Verdict, Integer> counts = array.counts();
    List<Finding> findings = array.findings().stream().map(JobSummaries.Touch::finding).toList();
    if (!findings.isEmpty() && findings.get(0).weight().isFault()) {
      long touched =
          array.findings().stream()
              .filter(
                  touch ->
                      touch.finding().kind() == findings.get(0).kind()
                          && touch.finding().weight().isFault())
              .map(touch -> touch.job().id())
              .distinct()
              .count();
      return fault(touched + " of " + elements + " of " + job, findings, array.isRunning());
    }
    return switch (array.verdict()) {
      case DEGRADED, ERRORS, CONGESTED ->
          "No result: "
              + job
              + " met no fault on a link that it used, in "
              + elements
              + "."
              + hostsOwn(findings);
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

  /** The first finding is a fault. */
  private static String fault(String subject, List<Finding> findings, boolean running) {
    Finding lead = findings.get(0);
    List<Finding> faults = findings.stream().filter(finding -> finding.weight().isFault()).toList();
    Set<String> places = new HashSet<>();
    Set<String> lesser = new HashSet<>();
    faults.stream()
        .filter(other -> other.kind() == lead.kind())
        .forEach(other -> (other.weight() == lead.weight() ? places : lesser).add(other.place()));
    lesser.removeAll(places);
    String detail =
        lead.kind() == FindingKind.CONGESTION
            ? " (not a hardware fault)"
            : " (" + lead.summaryWithLoad() + ")";
    String noun = lead.port() == null && lead.host() != null ? "host" : "port";
    String more =
        others(places.size() - 1, noun)
            + (lesser.isEmpty() ? "" : ", and possibly on " + lesser.size() + " more");
    List<String> rest =
        faults.stream().map(Finding::kind).distinct().skip(1).map(FindingKind::happened).toList();
    return (lead.weight() == Weight.YES ? "Yes: " : "Possibly: ")
        + (running ? "so far " : "")
        + subject
        + " "
        + lead.kind().happened()
        + " on "
        + lead.place()
        + (lead.host() == null ? ", on the job's routes" : "")
        + (lead.kind() == FindingKind.CONGESTION ? more + detail : detail + more)
        + (lead.bearing() == Bearing.DECISIVE ? ", and failed as retries ran out." : ".")
        + (rest.isEmpty() ? "" : " It also " + String.join(", and ", rest) + ".");
  }

  private static String unmeasured(JobRun run, String job) {
    Dispatch dispatch = run.dispatch();
    if (!dispatch.reboots().isEmpty()) {
      return (surelyRebooted(dispatch) ? "Rebooted: " : "Unknown: ")
          + reboot(dispatch)
          + ". No fault of the network was seen before that.";
    }
    List<Finding> gaps =
        dispatch.findings().stream().filter(finding -> finding.weight() == Weight.UNKNOWN).toList();
    Finding first = gaps.get(0);
    String more =
        others(
            gaps.stream().map(Finding::host).filter(Objects::nonNull).distinct().count() - 1,
            "host");
    if (Unmeasured.HOSTS_NOT_NAMED.explains(first)) {
      return "Not yet known: "
          + job
          + " showed no fault on the "
          + Words.count(dispatch.runs().size(), "host")
          + " that reported, but LSF has not named its hosts yet.";
    }
    if (Unmeasured.HOSTS_NEVER_NAMED.explains(first)) {
      return onlyThoseThatReported(
          dispatch, "LSF had taken its hosts back before it was asked for them");
    }
    if (gaps.stream().allMatch(Unmeasured.NO_SAMPLE_YET::explains)) {
      return "Not yet known: "
          + job
          + " showed no fault, but no sample has come from "
          + first.place()
          + more
          + " since it ended.";
    }
    return "Unknown: "
        + job
        + " showed no fault"
        + (dispatch.isRunning() ? " so far" : "")
        + ", but was not fully measured on "
        + first.place()
        + " ("
        + first.summary()
        + ")"
        + more
        + ".";
  }

  private static String others(long number, String noun) {
    return number <= 0 ? "" : " and " + Words.count(number, "other " + noun);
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
