package io.bhealth.campaign;

import io.bhealth.sim.Counters;
import java.util.List;
import java.util.Map;

/**
 * The usual checks, run each minute and before each job. Link state only: close while the port is
 * not active at its full rate, as NHC does. Running totals: that, and ibcheckerrs' limits at both
 * ends of the cable, with the host's totals held against each job that ends.
 */
final class Baseline implements Checker {
  private static final Map<String, Integer> LIMITS =
      Map.of(
          Counters.SYMBOL, 10,
          Counters.RECEIVE, 10,
          Counters.RECOVERY, 10,
          Counters.DOWNED, 10,
          Counters.UPSTREAM, 100,
          Counters.DISCARDS, 100);

  private final Cell cell;
  private final boolean totals;

  Baseline(Cell cell, boolean totals) {
    this.cell = cell;
    this.totals = totals;
  }

  @Override
  public void afterMinute() {
    for (Node node : cell.nodes) {
      if (!node.isOn(cell.minute) || (cell.minute > 0 && cell.minute >= node.watchedUntil)) {
        continue;
      }
      if (fails(node)) {
        cell.desk.close(node, "baseline");
      } else {
        cell.desk.reopen(node);
      }
    }
  }

  @Override
  public boolean starts(Job job) {
    return !fails(job.node);
  }

  @Override
  public void ends(Job job) {
    for (String counter : totals ? pastLimit(job.node.host) : List.<String>of()) {
      cell.blame(job, new Job.Place(false, counter), job.node.host.get(counter));
    }
  }

  private boolean fails(Node node) {
    return node.liveLanes(cell.minute) < 4
        || (totals && !(pastLimit(node.host).isEmpty() && pastLimit(node.atSwitch).isEmpty()));
  }

  private static List<String> pastLimit(Counters end) {
    return LIMITS.keySet().stream().filter(name -> end.get(name) > LIMITS.get(name)).toList();
  }
}
