package io.bhealth.poller;

import io.bhealth.congestion.tuning.Departures;
import io.bhealth.congestion.tuning.Observation;
import io.bhealth.evaluator.JobFindings;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.JobJudge;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Estimates an ended job's part of a window from the mean rate at which its hosts received. */
final class EndedJobs implements Departures {
  private static final int MOST_JOBS = 1_000;

  private final Tables tables;
  private final JobJudge judge;

  EndedJobs(Tables tables, JobJudge judge) {
    this.tables = tables;
    this.judge = judge;
  }

  @Override
  public double gbps(Observation window, Instant until) {
    return tables
        .jobSummaries()
        .list(new JobFilter(window.from(), null, null, Set.of(), Integer.MAX_VALUE, 0))
        .stream()
        .filter(
            job -> !job.running() && job.start().isBefore(window.to()) && !job.end().isAfter(until))
        .sorted(Comparator.comparingInt(JobSummary::hostCount).reversed())
        .limit(MOST_JOBS)
        .map(JobSummary::id)
        .distinct()
        .flatMap(id -> tables.jobs().uses(id).stream())
        .flatMap(use -> JobFindings.read(tables, use, judge).dispatches().stream())
        .flatMap(dispatch -> dispatch.runs().stream())
        .mapToDouble(run -> gbps(run, window))
        .sum();
  }

  private static double gbps(HostRun run, Observation window) {
    long overlap =
        Duration.between(
                Collections.max(List.of(run.start(), window.from())),
                Collections.min(List.of(run.end(), window.to())))
            .toMillis();
    if (overlap <= 0 || run.length().isZero()) {
      return 0;
    }
    double bytes =
        run.ports().stream().mapToDouble(port -> (double) port.traffic().rcvBytes().amount()).sum();
    // A host's counters hold the traffic of every job on it.
    double rate = 8 * bytes / run.length().toNanos() / (1 + run.sharedWith().size());
    return rate * overlap / Duration.between(window.from(), window.to()).toMillis();
  }
}
