package io.bhealth.judge;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Traffic;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Verdict;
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
    return Dispatches.of(job).stream()
        .map(group -> dispatch(job, group, judge(job, group)))
        .toList();
  }

  /** The job's dispatches with the findings that they were given, by their place in that list. */
  @Internal
  public static List<Dispatch> withFindings(JobEvidence job, IntFunction<List<Finding>> findings) {
    List<Dispatch> dispatches = new ArrayList<>();
    for (Dispatches.Group group : Dispatches.of(job)) {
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

  private List<Finding> judge(JobEvidence job, Dispatches.Group group) {
    List<HostRun> runs = group.runs();
    List<Finding> findings = new ArrayList<>();
    for (HostRun run : runs) {
      List<Finding> own = runJudge.judge(run);
      findings.addAll(own);
      if (run.window() != null) {
        findings.addAll(observationJudge.judgeRun(run.host(), run.window()));
      }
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
    findings.sort(Finding::worstFirst);
    return findings;
  }

  private static Verdict verdict(List<Finding> findings, List<HostRun> runs) {
    Optional<Verdict> found =
        findings.stream().map(finding -> finding.kind().verdict()).min(Comparator.naturalOrder());
    if (found.isPresent()) {
      return found.get();
    }
    if (runs.stream().anyMatch(run -> run.state() != HostRun.State.ENDED)) {
      return Verdict.INCOMPLETE;
    }
    boolean loaded = false;
    boolean unknown = false;
    for (HostRun run : runs) {
      if (loaded) {
        break;
      }
      for (PortWindow port : run.ports()) {
        Double load = port.load(run.length());
        // Traffic that cannot be held against a rate is still traffic.
        boolean moved =
            port.traffic().xmitBytes().amount() + port.traffic().rcvBytes().amount() > 0;
        loaded |= load == null ? moved : !Traffic.isIdle(load);
        unknown |= load == null;
      }
    }
    return loaded ? Verdict.CLEAN : unknown ? Verdict.INCOMPLETE : Verdict.IDLE;
  }
}
