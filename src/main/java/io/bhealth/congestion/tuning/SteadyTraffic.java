package io.bhealth.congestion.tuning;

import io.bhealth.model.Words;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;

/**
 * Measures what a firmer setting gains, where the traffic is steady enough to tell.
 *
 * <p>Port counters do not show whose packets wait, so only a trial shows whether slowing the
 * contributors pays. What it shows holds for that traffic alone.
 */
final class SteadyTraffic {
  /** Steady windows differ by no more than this. */
  private static final double NOISE = 0.005;

  /** What strict must gain. Windows that differ by more are other traffic. */
  private static final double CLEAR_CHANGE = 0.02;

  /** Two windows often agree by chance, and a trial costs two heavy sweeps. */
  private static final int WINDOWS_FOR_A_TRIAL = 4;

  private static final int WINDOWS_TO_COMPARE = 2;

  private SteadyTraffic() {}

  static boolean allowsATrial(List<Observation> windows) {
    return endsSteady(windows, WINDOWS_FOR_A_TRIAL);
  }

  static boolean hasChanged(List<Observation> windows) {
    return differ(windows, CLEAR_CHANGE);
  }

  /**
   * Undoes a change to firm that lost throughput, or one to strict that gained none.
   *
   * @param before the windows that led up to the change, while they are among the latest
   * @param after the first window since
   */
  static Optional<Advice> judge(
      Step step, List<Observation> before, Observation after, Departures departures) {
    if (!endsSteady(before, WINDOWS_TO_COMPARE) || !after.hasThroughput()) {
      return Optional.empty();
    }
    Observation last = before.get(before.size() - 1);
    double gain = after.gbps() / last.gbps() - 1;
    if (step == Step.STRICT && gain <= CLEAR_CHANGE) {
      return Optional.of(
          new Advice(
              Step.REVERT,
              "steady throughput did not rise by "
                  + Words.percent(CLEAR_CHANGE)
                  + " after the change to strict"));
    }
    return step == Step.FIRM
            && gain < -NOISE
            && departures.gbps(last, after.to()) <= NOISE * last.gbps()
        ? Optional.of(
            new Advice(
                Step.REVERT,
                "steady throughput fell by " + Words.percent(-gain) + " after the change to firm"))
        : Optional.empty();
  }

  private static boolean endsSteady(List<Observation> windows, int count) {
    int size = windows.size();
    return size >= count && !differ(windows.subList(size - count, size), NOISE);
  }

  /** A window of unknown throughput has none, and so differs from all. */
  private static boolean differ(List<Observation> windows, double share) {
    DoubleSummaryStatistics gbps =
        windows.stream().mapToDouble(Observation::gbps).summaryStatistics();
    return gbps.getMin() == 0 || gbps.getMax() > (1 + share) * gbps.getMin();
  }
}
