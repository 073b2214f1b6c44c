package io.bhealth.host;

import io.bhealth.model.Caller;
import io.bhealth.model.JobId;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.SamePorts;
import io.bhealth.window.OpenRun;
import io.bhealth.window.OpenVerification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The runs open on a host, oldest first, the jobs that its gate has turned away, and any open
 * verification. Anyone can call a hook with any job id, so a run is always matched with its caller,
 * and every list is bounded.
 */
record Runs(List<OpenRun> open, List<Refusal> refused, @Nullable OpenVerification verification) {
  static final Runs NONE = new Runs(List.of(), List.of(), null);

  private static final int MAX_REFUSALS = 1000;
  private static final int MAX_SHARED_WITH = 1000;

  record Refusal(RunRef run, Moment at) {}

  List<RunRef> refs() {
    return open.stream().map(OpenRun::ref).toList();
  }

  Optional<OpenRun> find(JobId job, Caller caller) {
    return open.stream().filter(run -> isOf(run.ref(), job, caller)).findFirst();
  }

  boolean wasRefused(JobId job, Caller caller) {
    return refused.stream().anyMatch(refusal -> isOf(refusal.run(), job, caller));
  }

  Runs with(@Nullable OpenVerification newVerification) {
    return new Runs(open, refused, newVerification);
  }

  Runs afterReboot() {
    return new Runs(List.of(), refused, null);
  }

  Runs renamed(SamePorts same) {
    return new Runs(
        open.stream().map(run -> run.renamed(same)).toList(),
        refused,
        verification == null ? null : verification.renamed(same));
  }

  Runs expire(Moment now, Duration expiry) {
    return new Runs(
        open.stream().filter(run -> now.since(run.start()).compareTo(expiry) < 0).toList(),
        refused.stream().filter(refusal -> now.since(refusal.at()).compareTo(expiry) < 0).toList(),
        verification);
  }

  Runs observe(List<PortStatus> ports, List<Rise> rises, List<Observation> seen) {
    List<RunRef> refs = refs();
    return new Runs(
        open.stream().map(run -> bounded(run.observe(ports, rises, refs).observe(seen))).toList(),
        refused,
        verification == null ? null : verification.observe(ports));
  }

  /** Supersedes the job's earlier run. Past the cap, the caller's oldest run makes room. */
  Runs start(OpenRun run, int maxPerUser) {
    Caller caller = run.ref().caller();
    List<OpenRun> next = new ArrayList<>(end(run.ref().job(), caller).open);
    List<OpenRun> own =
        next.stream().filter(other -> other.ref().caller().user().equals(caller.user())).toList();
    for (OpenRun oldest : own.subList(0, Math.max(0, own.size() + 1 - maxPerUser))) {
      next.removeIf(other -> other.ref().sequence() == oldest.ref().sequence());
    }
    next.add(run);
    return new Runs(next, refused, verification);
  }

  Runs end(JobId job, Caller caller) {
    return new Runs(
        open.stream().filter(run -> !isOf(run.ref(), job, caller)).toList(), refused, verification);
  }

  Runs refuse(RunRef run, Moment at) {
    List<Refusal> next = new ArrayList<>(refused);
    next.add(new Refusal(run, at));
    return new Runs(
        end(run.job(), run.caller()).open,
        next.subList(Math.max(0, next.size() - MAX_REFUSALS), next.size()),
        verification);
  }

  /**
   * A month-long job can see any number of short ones come and go, and its record must still fit.
   */
  private static OpenRun bounded(OpenRun run) {
    return run.sharedWith().size() <= MAX_SHARED_WITH
        ? run
        : new OpenRun(
            run.ref(),
            run.start(),
            run.baseline(),
            run.worst(),
            run.sharedWith().subList(0, MAX_SHARED_WITH),
            run.sharedErrors(),
            run.observations());
  }

  private static boolean isOf(RunRef run, JobId job, Caller caller) {
    return run.job().compareTo(job) == 0 && run.caller().user().equals(caller.user());
  }
}
