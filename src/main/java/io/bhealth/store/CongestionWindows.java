package io.bhealth.store;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.TrafficWindow;
import io.bhealth.congestion.TreeFinder;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.window.CableSteps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The congestion trees and the throughput of each window between consecutive sweeps. */
public final class CongestionWindows {
  private final Tables tables;

  CongestionWindows(Tables tables) {
    this.tables = tables;
  }

  /** The windows that end after a time, oldest first, whether or not a poller has examined them. */
  public List<Congestion> since(Instant since) {
    Sweeps sweeps = tables.sweeps();
    List<Congestion> windows = new ArrayList<>();
    Sweep earlier = null;
    for (SweepRow row : sweeps.around(since, Instant.ofEpochMilli(Long.MAX_VALUE))) {
      Sweep later = sweeps.load(row);
      if (earlier != null) {
        List<CableStep> steps = CableSteps.between(earlier, later, adapter -> Optional.empty());
        windows.add(
            TreeFinder.find(TrafficWindow.of(earlier, later, steps, sweeps.forwarding(row))));
      }
      earlier = later;
    }
    return windows;
  }
}
