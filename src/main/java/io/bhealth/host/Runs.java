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
 * The runs open on a host, the jobs that its gate has turned away, and any open verification.
 * Anyone can call a hook with any job id, so a run is always matched with its caller, and every
 * list is bounded.
 */
record Runs(OpenRuns open, List<Refusal> refused, @Nullable OpenVerification verification) {
  static final Runs NONE = new Runs(OpenRuns.NONE, List.of(), null);

  private static final int MAX_REFUSALS = 1000;

  record Refusal(RunRef run, Moment at) {}

  List<RunRef> refs() {
    return open.refs();
  }

  int count() {
    return open.runs().size();
  }

  Optional<OpenRun> find(JobId job, Caller caller) {
    for (PackedRun run : open.runs()) {
      if (isOf(run.ref(), job, caller)) {
        return open.whole(run);
      }
    }
    return Optional.empty();
  }

  boolean wasRefused(JobId job, Caller caller) {
    return refused.stream().anyMatch(refusal -> isOf(refusal.run(), job, caller));
  }

  Runs with(@Nullable OpenVerification newVerification) {
    return new Runs(open, refused, newVerification);
  }

  Runs afterReboot() {
    return new Runs(OpenRuns.NONE, refused, null);
  }

  Runs renamed(SamePorts same) {
    return new Runs(
        open.renamed(same), refused, verification == null ? null : verification.renamed(same));
  }

  /** The sequence is that of the next record. */
  Runs expire(Moment now, Duration expiry, long sequence) {
    return new Runs(
        open.without(run -> now.since(run.start()).compareTo(expiry) >= 0, sequence),
        refused.stream().filter(refusal -> now.since(refusal.at()).compareTo(expiry) < 0).toList(),
        verification);
  }

  Runs observe(List<PortStatus> ports, List<Rise> rises, List<Observation> seen) {
    return new Runs(
        open.observe(ports, rises, seen),
        refused,
        verification == null ? null : verification.observe(ports));
  }

  /** A run supersedes its job's earlier one. Past the cap, the caller's oldest run makes room. */
  Runs makeRoomFor(RunRef next, int maxPerUser) {
    OpenRuns others = end(next.job(), next.caller(), next.sequence()).open;
    List<Long> own = new ArrayList<>();
    for (RunRef run : others.refs()) {
      if (run.caller().user().equals(next.caller().user())) {
        own.add(run.sequence());
      }
    }
    List<Long> oldest = own.subList(0, Math.max(0, own.size() + 1 - maxPerUser));
    return new Runs(
        others.without(run -> oldest.contains(run.ref().sequence()), next.sequence()),
        refused,
        verification);
  }

  Runs start(PackedRun run) {
    return new Runs(open.with(run), refused, verification);
  }

  Runs end(JobId job, Caller caller, long sequence) {
    return new Runs(
        open.without(run -> isOf(run.ref(), job, caller), sequence), refused, verification);
  }

  Runs refuse(RunRef run, Moment at) {
    List<Refusal> next = new ArrayList<>(refused);
    next.add(new Refusal(run, at));
    return new Runs(
        end(run.job(), run.caller(), run.sequence()).open,
        next.subList(Math.max(0, next.size() - MAX_REFUSALS), next.size()),
        verification);
  }

  Runs withoutRefusalOf(JobId job, Caller caller) {
    return new Runs(
        open, refused.stream().filter(one -> !isOf(one.run(), job, caller)).toList(), verification);
  }

  private static boolean isOf(RunRef run, JobId job, Caller caller) {
    return run.job().compareTo(job) == 0 && run.caller().user().equals(caller.user());
  }
}
