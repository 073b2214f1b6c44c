package io.bhealth.report.congestion;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Footprint;
import io.bhealth.congestion.PartJudge;
import io.bhealth.judge.JobJudge;
import io.bhealth.judge.Span;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The trees of a period, with their jobs.
 *
 * @param windows oldest first
 * @param trees latest first
 * @param treeCount how many there were before the list was cut
 */
public record CongestionReport(List<Congestion> windows, List<TreeReport> trees, int treeCount) {
  public static final int USUAL_TREES = 100;

  public static CongestionReport of(Tables tables, JobJudge judge, Instant since, int limit) {
    List<Congestion> windows = tables.congestion().since(since);
    List<TreeReport> trees = new ArrayList<>();
    for (int last = windows.size() - 1; last >= 0; last--) {
      Congestion window = windows.get(last);
      window.trees().stream()
          .limit((long) limit - trees.size())
          .forEach(tree -> trees.add(new TreeReport(window, tree, new ArrayList<>())));
    }
    if (!trees.isEmpty()) {
      addJobs(tables, judge, trees);
    }
    return new CongestionReport(
        windows, trees, windows.stream().mapToInt(window -> window.trees().size()).sum());
  }

  /** What keeps the trees from being the whole truth. */
  public List<String> caveats() {
    if (windows.isEmpty()) {
      return List.of(
          "Congestion is unknown: no window between two sweeps ends in this period. Run `bhealth sweep`, or set sweep.interval.");
    }
    List<String> caveats = new ArrayList<>();
    long partial = windows.stream().filter(Congestion::partial).count();
    int unmeasured = windows.stream().mapToInt(Congestion::unmeasured).max().orElse(0);
    int unexplained = windows.stream().mapToInt(Congestion::unexplained).max().orElse(0);
    if (partial > 0) {
      caveats.add("Sweeps missed part of the fabric in " + Words.count(partial, "window") + ".");
    }
    if (unmeasured > 0) {
      caveats.add(
          "The wait of up to "
              + Words.count(unmeasured, "switch port")
              + " is unknown: unread, or stuck at its maximum until `bhealth sweep --reset`.");
    }
    if (unexplained > 0) {
      caveats.add(
          "Up to "
              + Words.count(unexplained, "port")
              + " waited outside any tree; `bhealth sweep diff` lists waiting ports.");
    }
    if (treeCount > trees.size()) {
      caveats.add("Only the latest " + trees.size() + " of " + treeCount + " trees are listed.");
    }
    return caveats;
  }

  /** Each job is judged once, and dropped before the next is read. */
  private static void addJobs(Tables tables, JobJudge judge, List<TreeReport> trees) {
    Instant from = trees.get(trees.size() - 1).window().from();
    Instant to = trees.get(0).window().to();
    Map<FabricEnd, Boolean> jobHosts = new HashMap<>();
    tables
        .jobSummaries()
        .list(new JobFilter(from, null, null, Set.of(), Integer.MAX_VALUE, 0))
        .stream()
        .map(JobSummary::id)
        .distinct()
        .flatMap(id -> tables.jobs().uses(id).stream())
        .filter(use -> use.firstTime().isBefore(to))
        .flatMap(use -> judge.judge(tables.jobEvidence(use)).stream())
        .filter(
            dispatch ->
                trees.stream()
                    .anyMatch(
                        tree ->
                            Span.of(dispatch.runs())
                                .overlaps(tree.window().from(), tree.window().to())))
        .forEach(
            dispatch -> {
              Footprint job = Footprints.of(tables, dispatch, tables.jobFabric().pathOf(dispatch));
              for (TreeReport tree : trees) {
                PartJudge.judge(
                        tree.window(),
                        tree.tree(),
                        job,
                        port -> jobHosts.computeIfAbsent(port, tables.congestion()::leadsToJobHost))
                    .ifPresent(
                        part ->
                            tree.jobs().add(new TreeReport.Member(JobSummary.of(dispatch), part)));
              }
            });
    for (TreeReport tree : trees) {
      tree.jobs()
          .sort(
              Comparator.comparing((TreeReport.Member member) -> member.part().confidence())
                  .thenComparing(member -> member.job().id()));
    }
  }
}
