package io.bhealth.report;

import io.bhealth.closing.Opening;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.Guest;
import io.bhealth.judge.HostRun;
import io.bhealth.model.Caller;
import io.bhealth.model.Decision;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.store.JobRow;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who reads a report. An administrator sees all. A user sees their own jobs, and of any other only
 * that it was there.
 *
 * @param user null for an administrator
 */
@Internal
public record Viewer(@Nullable String user) {
  public static final Viewer ADMINISTRATOR = new Viewer(null);

  /** How a closure's reason and a kill in the kernel log name what was running. */
  private static final Pattern JOBS_IN_A_REASON = Pattern.compile(" - jobs?( \\d+(\\[\\d+])?)+");

  private static final Pattern PROCESS = Pattern.compile("(?<=kill of )process \\d+ \\(.*\\)");

  public static Viewer user(String name) {
    return new Viewer(name);
  }

  public boolean seesAll() {
    return user == null;
  }

  /** A job is nobody's until LSF has named its owner. */
  boolean sees(JobRow job) {
    return user == null || (job.lsf() != null && job.lsf().user().equals(user));
  }

  Decision shown(Decision decision, JobId own) {
    return seesAll()
        ? decision
        : new Decision(
            decision.time(),
            decision.host(),
            decision.action(),
            JOBS_IN_A_REASON.matcher(Opening.impersonal(decision.reason())).replaceAll(""),
            decision.findings(),
            decision.jobs().stream().filter(own::equals).toList(),
            decision.incident());
  }

  Dispatch shown(Dispatch dispatch) {
    if (seesAll() || dispatch.runs().stream().allMatch(run -> run.sharedWith().isEmpty())) {
      return dispatch;
    }
    Map<JobId, JobId> masks = new HashMap<>();
    UnaryOperator<JobId> mask =
        job -> masks.computeIfAbsent(job, unused -> JobId.withheld(masks.size()));
    return new Dispatch(
        dispatch.id(),
        dispatch.lsf(),
        dispatch.verdict(),
        dispatch.findings().stream()
            .map(finding -> finding.reworded(Viewer::withoutProcess))
            .toList(),
        dispatch.runs().stream().map(run -> masked(run, mask)).toList(),
        dispatch.missingHosts());
  }

  private static HostRun masked(HostRun run, UnaryOperator<JobId> mask) {
    RunWindow window = run.window();
    if (window == null || run.sharedWith().isEmpty()) {
      return run;
    }
    return run.among(
            window.sharedWith().stream()
                .map(other -> new RunRef(mask.apply(other.job()), new Caller("", false), 0))
                .toList(),
            run.guests().stream()
                .map(other -> new Guest(mask.apply(other.job()), other.time()))
                .toList())
        .seeing(
            window.observations().stream()
                .filter(one -> !one.isOfEverySample())
                .map(one -> one.withLabel(withoutProcess(one.label())))
                .toList(),
            run.nearby());
  }

  private static String withoutProcess(String text) {
    return PROCESS.matcher(text).replaceAll("a process");
  }
}
