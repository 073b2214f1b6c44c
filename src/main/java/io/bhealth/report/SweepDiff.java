package io.bhealth.report;

import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.Traffic;
import io.bhealth.model.fabric.CableStep;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the fabric did between two sweeps.
 *
 * @param earlier null if there is nothing to subtract, which leaves the links' states alone
 * @param findings worst first
 * @param minor rises that made no finding: errors first, then the largest
 * @param restarted the switches that restarted in the window
 * @param rebooted the hosts whose reboot explains that their link went down
 * @param changes cables that were added, moved or mended, in words
 */
public record SweepDiff(
    @Nullable SweepSummary earlier,
    SweepSummary later,
    List<Finding> findings,
    List<Minor> minor,
    Load load,
    List<String> restarted,
    List<String> rebooted,
    List<String> changes) {

  /** A counter's rise at one end of a cable, under every limit. */
  public record Minor(CableStep step, String counter, Delta rise) {}

  /**
   * What the cables that are up carried, as shares of their rates.
   *
   * @param measured how many have a known load; the shares are 0 if none has
   */
  public record Load(int measured, int idle, double median, double highest) {
    static Load of(Collection<Double> shares) {
      List<Double> sorted = shares.stream().sorted().toList();
      return sorted.isEmpty()
          ? new Load(0, 0, 0, 0)
          : new Load(
              sorted.size(),
              (int) sorted.stream().filter(Traffic::isIdle).count(),
              sorted.get(sorted.size() / 2),
              sorted.get(sorted.size() - 1));
    }
  }

  public List<Finding> in(Advice.Area area) {
    return findings.stream().filter(finding -> advice(finding).area() == area).toList();
  }

  /** Goes by the finding's kind alone, so that like findings share one piece of advice. */
  public static Advice advice(Finding finding) {
    return Advice.on(List.of(finding.at(null, null, null))).get(0);
  }
}
