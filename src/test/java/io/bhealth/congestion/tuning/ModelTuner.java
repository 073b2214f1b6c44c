package io.bhealth.congestion.tuning;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.TreeFinder;
import io.bhealth.congestion.tuning.ModelDay.Run;
import io.bhealth.congestion.tuning.Sample.Register;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The product's tree finder and policy, turning after each sweep of the model.
 *
 * @param start the site's own values
 */
record ModelTuner(
    TuningPolicy policy,
    Setting start,
    Setting firm,
    Setting gentle,
    Duration sweepInterval,
    Register register) {
  ModelTuner reading(Register other, Duration interval) {
    return new ModelTuner(policy, start, firm, gentle, interval, other);
  }

  Outcome play(ModelDay day, Run run) {
    return new Loop().play(day, run);
  }

  private final class Loop {
    private final List<Observation> seen = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();
    private final Deque<Setting> earlier = new ArrayDeque<>();
    private final NavigableSet<Instant> phaseEnds = new TreeSet<>();
    private final Map<Sample, Congestion> found = new HashMap<>();
    private Setting inForce = start;
    private Instant now = Instant.EPOCH;

    Outcome play(ModelDay day, Run run) {
      List<Sample> windows = new ArrayList<>();
      for (Phase phase : day.phases) {
        Instant end = now.plus(Duration.ofMinutes(phase.minutes()));
        phaseEnds.add(end);
        while (now.isBefore(end)) {
          windows.add(day.sample(phase, inForce, run));
          sweep(day.sample(phase, inForce, Run.SEEN));
          turn();
        }
      }
      return new Outcome(windows, changes.size());
    }

    private void sweep(Sample traffic) {
      Instant from = now;
      now = now.plus(sweepInterval);
      // Every window of a sample has the same trees, and finding them is most of a day's cost.
      Congestion same =
          found.computeIfAbsent(traffic, one -> TreeFinder.find(one.counters(from, now, register)));
      seen.add(
          Observation.of(
              new Congestion(
                  from,
                  now,
                  same.deliveredBytes(),
                  same.load(),
                  same.trees(),
                  same.unexplained(),
                  same.unmeasured(),
                  same.partial(),
                  same.inexact())));
    }

    private void turn() {
      List<Observation> latest =
          seen.subList(Math.max(0, seen.size() - policy.windowsNeeded()), seen.size());
      Step named = inForce.equals(firm) ? Step.FIRM : inForce.equals(gentle) ? Step.GENTLE : null;
      Step step = policy.advise(named, new History(changes), latest, this::departed, now).step();
      if (step == null) {
        return;
      }
      if (step == Step.ROLLBACK) {
        inForce = earlier.pop();
      } else {
        earlier.push(inForce);
        inForce = step == Step.FIRM ? firm : gentle;
      }
      // As in the poller, a change comes just after a sweep, so its window is passed over.
      Instant time = now.plusSeconds(1);
      changes.add(
          new Change(
              changes.size(), time, step, Change.State.APPLIED, Map.of(), Map.of(), "", "", null));
    }

    /** All of a phase's jobs end with it, and the hooks report that. */
    private double departed(Observation window, Instant until) {
      return phaseEnds.ceiling(window.to()).isBefore(until) ? window.gbps() : 0;
    }
  }
}
