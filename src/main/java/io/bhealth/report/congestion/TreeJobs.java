package io.bhealth.report.congestion;

import io.bhealth.congestion.Footprint;
import io.bhealth.congestion.PartJudge;
import io.bhealth.evaluator.JobFindings;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.JobJudge;
import io.bhealth.judge.Span;
import io.bhealth.model.JobId;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds to each tree the jobs that have a part in it. A job is dropped before the next is read. */
final class TreeJobs {
  private final Tables tables;
  private final List<TreeReport> trees;
  private final Map<FabricEnd, Boolean> jobHosts = new HashMap<>();

  private TreeJobs(Tables tables, List<TreeReport> trees) {
    this.tables = tables;
    this.trees = trees;
  }

  /**
   * Takes the widest jobs first, until they have had {@code mostHosts} between them.
   *
   * @param trees latest first
   * @return how many jobs ran beside a tree and were left out
   */
  static int add(Tables tables, JobJudge judge, List<TreeReport> trees, int mostHosts) {
    return new TreeJobs(tables, trees).add(judge, mostHosts);
  }

  private int add(JobJudge judge, int mostHosts) {
    Instant from = trees.get(trees.size() - 1).window().from();
    List<JobSummary> jobs =
        new ArrayList<>(
            tables
                .jobSummaries()
                .list(new JobFilter(from, null, null, Set.of(), Integer.MAX_VALUE, 0)));
    // A summary is of the latest dispatch, so one that meets no tree may hide an earlier that does.
    jobs.sort(
        Comparator.comparing((JobSummary job) -> !meetsATree(job.start(), job))
            .thenComparingInt(job -> -job.hostCount()));
    Set<JobId> seen = new HashSet<>();
    long hosts = 0;
    int leftOut = 0;
    for (JobSummary job : jobs) {
      if (hosts >= mostHosts) {
        leftOut += meetsATree(job.start(), job) ? 1 : 0;
      } else if (seen.add(job.id())) {
        hosts += job.hostCount();
        tables.jobs().uses(job.id()).stream()
            .filter(use -> meetsATree(use.firstTime(), job))
            .flatMap(use -> JobFindings.read(tables, use, judge).dispatches().stream())
            .forEach(this::join);
      }
    }
    for (TreeReport tree : trees) {
      tree.jobs()
          .sort(
              Comparator.comparing((TreeReport.Member member) -> member.part().confidence())
                  .thenComparing(member -> member.job().id()));
    }
    return leftOut;
  }

  private boolean meetsATree(Instant start, JobSummary job) {
    return trees.stream()
        .map(TreeReport::window)
        .anyMatch(
            window ->
                start.isBefore(window.to()) && (job.running() || job.end().isAfter(window.from())));
  }

  private void join(Dispatch dispatch) {
    Span span = Span.of(dispatch.runs());
    if (trees.stream().noneMatch(tree -> span.overlaps(tree.window().from(), tree.window().to()))) {
      return;
    }
    Footprint job = Footprints.of(tables, dispatch, tables.jobFabric().pathOf(dispatch));
    for (TreeReport tree : trees) {
      PartJudge.judge(
              tree.window(),
              tree.tree(),
              job,
              port -> jobHosts.computeIfAbsent(port, tables.congestion()::leadsToJobHost))
          .ifPresent(part -> tree.jobs().add(new TreeReport.Member(JobSummary.of(dispatch), part)));
    }
  }
}
