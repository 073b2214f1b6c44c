package io.bhealth.judge;

import io.bhealth.model.Bearing;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LsfJob;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Traffic;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Verdict;
import io.bhealth.model.Weight;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Judges each dispatch of a job. Its verdict is the first that applies. */
public final class JobJudge {
  private final RunJudge runJudge;
  private final RunCableJudge cableJudge;
  private final RouteJudge routeJudge;
  private final WaitJudge waitJudge;
  private final ObservationJudge observationJudge;

  /** The counters that a site excludes are not missed. */
  public JobJudge(Limits limits, Collection<String> excludedCounters) {
    this(limits, excludedCounters, null);
  }

  /** The same, where a link is no longer held to a rule that has since been taken back. */
  @Internal
  public JobJudge(Limits limits, Collection<String> excludedCounters, @Nullable LinkPolicy links) {
    this.runJudge = new RunJudge(limits, Set.copyOf(excludedCounters), links);
    this.cableJudge = new RunCableJudge(limits);
    this.waitJudge = new WaitJudge(limits);
    this.observationJudge = new ObservationJudge(limits);
    this.routeJudge = new RouteJudge(limits);
  }

  /** The job's dispatches, latest first; none if all its runs were set aside. */
  public List<Dispatch> judge(JobEvidence job) {
    List<Dispatch> dispatches = new ArrayList<>();
    for (Dispatches.Group group : Dispatches.of(job.lsf(), job.runs(), job.naming())) {
      dispatches.add(dispatch(job, group, judge(job, group, dispatches.isEmpty())));
    }
    return dispatches;
  }

  /** The job's dispatches with the findings that they were given, by their place in that list. */
  @Internal
  public static List<Dispatch> withFindings(JobEvidence job, IntFunction<List<Finding>> findings) {
    List<Dispatch> dispatches = new ArrayList<>();
    for (Dispatches.Group group : Dispatches.of(job.lsf(), job.runs(), job.naming())) {
      dispatches.add(dispatch(job, group, findings.apply(dispatches.size())));
    }
    return dispatches;
  }

  private static Dispatch dispatch(
      JobEvidence job, Dispatches.Group group, List<Finding> findings) {
    return new Dispatch(
        job.id(),
        job.lsf(),
        verdict(findings, group.runs()),
        findings,
        group.runs(),
        group.missing());
  }

  private List<Finding> judge(JobEvidence job, Dispatches.Group group, boolean latest) {
    List<HostRun> runs = group.runs();
    List<Finding> findings = new ArrayList<>();
    for (HostRun run : runs) {
      List<Finding> own = runJudge.judge(run);
      findings.addAll(own);
      findings.addAll(observationJudge.judgeRun(run));
      findings.addAll(
          cableJudge.judge(run, job.fabric().hostSteps().getOrDefault(run.host(), List.of()), own));
    }
    Map<String, Instant> starts = new HashMap<>();
    runs.forEach(run -> starts.put(run.host(), run.start()));
    job.notices().stream()
        .filter(port -> port.run().start().equals(starts.get(port.run().host())))
        .forEach(port -> findings.addAll(port.findings(waitJudge.on(port.run().host()))));
    findings.addAll(PeerJudge.judge(runs));

    List<String> missing = group.missing();
    for (String host : missing) {
      findings.add(
          Unmeasured.NO_RECORD.finding(
              host, null, "LSF names this host, and no record of the job came from it"));
    }
    findings.addAll(routeJudge.judge(runs, missing, job.fabric()));
    if (group.wasRefused()) {
      // Its other hosts have no end to record, and that needs no mending.
      findings.removeIf(finding -> finding.kind() == FindingKind.UNMEASURED);
    } else {
      unnamedHosts(job, group, latest).ifPresent(findings::add);
      String status = job.lsf() == null ? null : latest ? job.lsf().status() : "EXIT";
      findings.replaceAll(new Weighing(runs, runs.size() + missing.size(), status)::weigh);
      findings.addAll(RailJudge.judge(runs, job.lsf()));
    }
    findings.sort(Finding::weightiestFirst);
    return findings;
  }

  /**
   * A run that was requeued before LSF was asked never has its hosts named. It had as many as the
   * next.
   */
  private static Optional<Finding> unnamedHosts(
      JobEvidence job, Dispatches.Group group, boolean latest) {
    LsfJob lsf = job.lsf();
    Instant lastRunning = job.naming().lastRunning();
    String message = "the job may have had other hosts than those that have reported";
    if (latest && job.naming().awaited()) {
      return Optional.of(Unmeasured.HOSTS_NOT_NAMED.finding(null, null, message));
    }
    boolean missed =
        lsf != null
            && group.named().isEmpty()
            && (lsf.hosts().isEmpty()
                ? lsf.isOver() && (lastRunning == null || lastRunning.isBefore(group.start()))
                : group.runs().size() < lsf.hosts().size());
    return missed
        ? Optional.of(Unmeasured.HOSTS_NEVER_NAMED.finding(null, null, message))
        : Optional.empty();
  }

  /**
   * A job that used no link keeps the verdict of its hosts' faults: errors on an idle link say much
   * about it.
   */
  private static Verdict verdict(List<Finding> findings, List<HostRun> runs) {
    Verdict byLoad = byLoad(runs);
    return findings.stream()
        .filter(
            finding ->
                finding.weight() != Weight.NOTHING
                    || (finding.bearing() == Bearing.UNUSED_PORT && byLoad != Verdict.CLEAN))
        .map(finding -> finding.kind().verdict())
        .min(Comparator.naturalOrder())
        .orElse(
            runs.stream().allMatch(run -> run.state() == HostRun.State.ENDED)
                ? byLoad
                : Verdict.INCOMPLETE);
  }

  private static Verdict byLoad(List<HostRun> runs) {
    boolean unknown = false;
    for (HostRun run : runs) {
      for (PortWindow port : run.ports()) {
        Double load = port.load(run.length());
        // Traffic that cannot be held against a rate is still traffic.
        boolean moved =
            port.traffic().xmitBytes().amount() + port.traffic().rcvBytes().amount() > 0;
        if (load == null ? moved : !Traffic.isIdle(load)) {
          return Verdict.CLEAN;
        }
        unknown |= load == null;
      }
    }
    return unknown ? Verdict.INCOMPLETE : Verdict.IDLE;
  }
}
