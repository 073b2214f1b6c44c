package io.bhealth.campaign;

import io.bhealth.sim.Counters;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The usual checks, run each minute and before each job. Link state only: close while a cabled port
 * is not active at its full rate, as NHC does. Running totals: that, and ibcheckerrs' limits at the
 * ends that can be read, with the host's totals held against each job that ends. Both are told
 * which ports matter, so no change of name misleads them, and neither has a cap.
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
      if (node.isOn() && node.inCluster && (cell.minute == 0 || node.isWatched())) {
        if (fails(node)) {
          cell.desk.close(node, "baseline");
        } else {
          cell.desk.reopen(node, "baseline");
        }
      }
    }
  }

  @Override
  public Optional<String> starts(Job job, Node node) {
    return fails(node) ? Optional.of("baseline") : Optional.empty();
  }

  @Override
  public void ends(Job job, Node node) {
    for (Port port : totals ? node.cables : List.<Port>of()) {
      LIMITS.forEach(
          (counter, limit) -> {
            if (port.host.get(counter) > limit) {
              cell.blame(
                  job, node, new Job.Place(port.guid, false, counter), port.host.get(counter));
            }
          });
    }
  }

  private boolean fails(Node node) {
    for (Port port : node.needed) {
      if (port.state() != Port.State.ACTIVE
          || port.lanes < 4
          || port.slow
          || (totals && isPastLimit(port.host))
          || (totals && cell.plan.sweeps() && isPastLimit(port.atSwitch))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isPastLimit(Counters end) {
    for (Map.Entry<String, Integer> limit : LIMITS.entrySet()) {
      if (end.get(limit.getKey()) > limit.getValue()) {
        return true;
      }
    }
    return false;
  }
}
