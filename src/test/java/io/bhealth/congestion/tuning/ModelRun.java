package io.bhealth.congestion.tuning;

import io.bhealth.congestion.TreeFinder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Plays a mix and counts wrong reactions, from what only the model knows. A victim is a flow that
 * crosses no link with more demand than room. A window counts once if a victim lost over a tenth of
 * its traffic mostly to its own delay, and once if one lost as much mostly to a tree's
 * back-pressure.
 */
final class ModelRun {
  private static final Duration WINDOW = Duration.ofMinutes(5);

  record Score(int windows, int throttled, int leftAlone, long delivered, int changes) {
    static final Score NONE = new Score(0, 0, 0, 0, 0);

    int wrong() {
      return throttled + leftAlone;
    }

    Score plus(Score other) {
      return new Score(
          windows + other.windows,
          throttled + other.throttled,
          leftAlone + other.leftAlone,
          delivered + other.delivered,
          changes + other.changes);
    }
  }

  private final List<Observation> seen = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();
  private final Deque<Step> earlier = new ArrayDeque<>();
  private Step inForce = Step.GENTLE;

  private ModelRun() {}

  /** Null is no congestion control. */
  static Score fixed(long seed, @Nullable Setting setting) {
    return new ModelRun().play(seed, setting, setting, null);
  }

  static Score tuned(long seed, Setting firm, Setting gentle, TuningPolicy policy) {
    return new ModelRun().play(seed, firm, gentle, policy);
  }

  private Score play(
      long seed, @Nullable Setting firm, @Nullable Setting gentle, @Nullable TuningPolicy policy) {
    CreditFabric fabric = new CreditFabric(seed);
    Score score = Score.NONE;
    Instant now = Instant.EPOCH;
    for (TrafficMix.Phase phase : TrafficMix.of(seed)) {
      fabric.carry(phase.flows());
      for (int i = 0; i < phase.windows(); i++) {
        fabric.run(inForce == Step.FIRM ? firm : gentle);
        score = score.plus(judge(phase.flows()));
        now = now.plus(WINDOW);
        if (policy != null) {
          seen.add(Observation.of(TreeFinder.find(fabric.counters(now.minus(WINDOW), now))));
          follow(policy, now);
        }
      }
    }
    return score.plus(new Score(0, 0, 0, 0, changes.size()));
  }

  private void follow(TuningPolicy policy, Instant now) {
    List<Observation> latest =
        seen.subList(Math.max(0, seen.size() - policy.windowsNeeded()), seen.size());
    Step step =
        policy.advise(inForce, new History(changes), latest, (window, until) -> 0, now).step();
    if (step == null) {
      return;
    }
    if (step == Step.ROLLBACK) {
      inForce = earlier.pop();
    } else {
      earlier.push(inForce);
      inForce = step;
    }
    // As in the poller, a change comes just after a sweep, so the window that holds it is passed
    // over.
    changes.add(
        new Change(
            changes.size(),
            now.plusSeconds(1),
            step,
            Change.State.APPLIED,
            Map.of(),
            Map.of(),
            "",
            "",
            null));
  }

  private static Score judge(List<ModelFlow> flows) {
    double[] demand = TrafficMix.demand(flows);
    boolean tree = Arrays.stream(demand).anyMatch(asked -> asked > 1);
    int throttled = 0;
    int leftAlone = 0;
    long delivered = 0;
    for (ModelFlow flow : flows) {
      delivered += flow.delivered;
      if (flow.suffered() && Arrays.stream(flow.path).allMatch(link -> demand[link] <= 1)) {
        if (flow.throttled > flow.blocked) {
          throttled = 1;
        } else if (tree) {
          leftAlone = 1;
        }
      }
    }
    return new Score(1, throttled, leftAlone, delivered, 0);
  }
}
