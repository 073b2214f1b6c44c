package io.bhealth.report.congestion;

import io.bhealth.congestion.Congestion;
import io.bhealth.judge.JobJudge;
import io.bhealth.judge.Span;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The trees of a period, with their jobs.
 *
 * @param windows oldest first
 * @param trees latest first
 * @param treeCount how many there were before the list was cut
 * @param omissions what else was left out, and whether dumps stood in for sweeps
 */
public record CongestionReport(
    List<Congestion> windows, List<TreeReport> trees, int treeCount, List<String> omissions) {
  /**
   * How much is read.
   *
   * @param jobHosts the hosts of the jobs that are judged, counted once for each job
   */
  public record Bounds(int trees, int windows, int jobHosts) {
    public static final Bounds NONE =
        new Bounds(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);
    public static final Bounds COMMAND = new Bounds(100, Integer.MAX_VALUE, Integer.MAX_VALUE);

    /** A page is built inside the poller, for anyone who asks. */
    public static final Bounds PAGE = new Bounds(100, 300, 2_000);
  }

  public static CongestionReport of(Tables tables, JobJudge judge, Instant since, Bounds bounds) {
    return of(tables, judge, since, Span.OPEN, bounds);
  }

  /** Of the windows that end between two times. */
  @Internal
  public static CongestionReport of(
      Tables tables, JobJudge judge, Instant since, Instant until, Bounds bounds) {
    List<SweepRow> sweeps = tables.congestion().sweepsBetween(since, until);
    int skipped = Math.max(0, sweeps.size() - 1 - bounds.windows());
    List<Congestion> windows = tables.congestion().between(sweeps.subList(skipped, sweeps.size()));
    List<String> omissions = new ArrayList<>();
    if (!windows.isEmpty() && sweeps.get(0).imported()) {
      omissions.add(
          "These windows lie between imported dumps, as the period has no two live sweeps.");
    }
    if (skipped > 0) {
      omissions.add(
          "Only the latest "
              + Words.count(windows.size(), "window")
              + " of "
              + (sweeps.size() - 1)
              + " were read; `bhealth congestion` reads all.");
    }
    List<TreeReport> trees = new ArrayList<>();
    for (int last = windows.size() - 1; last >= 0; last--) {
      Congestion window = windows.get(last);
      window.trees().stream()
          .limit((long) bounds.trees() - trees.size())
          .forEach(tree -> trees.add(new TreeReport(window, tree, new ArrayList<>())));
    }
    if (!trees.isEmpty()) {
      int leftOut = TreeJobs.add(tables, judge, trees, bounds.jobHosts());
      if (leftOut > 0) {
        omissions.add(
            "The widest jobs were examined, leaving out "
                + Words.count(leftOut, "job")
                + "; `bhealth congestion` examines all.");
      }
    }
    return new CongestionReport(
        windows,
        trees,
        windows.stream().mapToInt(window -> window.trees().size()).sum(),
        omissions);
  }

  /** What keeps the trees from being the whole truth. */
  public List<String> caveats() {
    if (windows.isEmpty()) {
      return List.of(
          "Congestion is unknown: no window between two sweeps ends in this period. Run `bhealth sweep`, or set sweep.interval.");
    }
    List<String> caveats = new ArrayList<>(omissions);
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
}
