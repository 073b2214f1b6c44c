package io.bhealth.congestion.tuning;

import io.bhealth.config.ConfigFile;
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
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The product's tree finder and policy, turning after each sweep of the model.
 *
 * @param start the site's own values
 * @param jitter the standard deviation by which the throughput that it reads varies between windows
 */
record ModelTuner(
    TuningPolicy policy,
    Setting start,
    Map<Step, Setting> settings,
    Duration sweepInterval,
    Register register,
    double jitter) {
  /** As docs/tuning.md sets it up. */
  static ModelTuner usual(Setting start) {
    return new ModelTuner(
        ConfigFile.defaults().tuning().policy(),
        start,
        Map.of(Step.GENTLE, Setting.GENTLE, Step.FIRM, Setting.FIRM, Step.STRICT, Setting.STRICT),
        Duration.ofMinutes(1),
        Register.WIDE,
        0);
  }

  ModelTuner withoutStrict() {
    Map<Step, Setting> two = new HashMap<>(settings);
    two.remove(Step.STRICT);
    return new ModelTuner(policy, start, two, sweepInterval, register, jitter);
  }

  ModelTuner reading(Register other, Duration interval) {
    return new ModelTuner(policy, start, settings, interval, other, jitter);
  }

  ModelTuner jittering(double deviation) {
    return new ModelTuner(policy, start, settings, sweepInterval, register, deviation);
  }

  Outcome play(ModelDay day, Run run) {
    return new Loop().play(day, run);
  }

  private final class Loop {
    private final List<Observation> seen = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();
    private final Deque<Setting> earlier = new ArrayDeque<>();
    private final NavigableSet<Instant> phaseEnds = new TreeSet<>();
    private final Map<Sample, Observation> found = new HashMap<>();
    private final Random random = new Random(1);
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
      return new Outcome(
          windows, (int) changes.stream().filter(change -> change.step() != Step.KEEP).count());
    }

    private void sweep(Sample traffic) {
      Instant from = now;
      now = now.plus(sweepInterval);
      // Every window of a sample has the same trees, and finding them is most of a day's cost.
      Observation same =
          found.computeIfAbsent(
              traffic, one -> Observation.of(TreeFinder.find(one.counters(from, now, register))));
      double gbps = same.gbps() * (1 + jitter * random.nextGaussian());
      seen.add(new Observation(from, now, same.sight(), same.victimLinks(), gbps));
    }

    private void turn() {
      List<Observation> latest =
          seen.subList(Math.max(0, seen.size() - policy.windowsNeeded()), seen.size());
      Step named =
          Stream.of(Step.FIRM, Step.GENTLE)
              .filter(one -> settings.get(one).equals(inForce))
              .findFirst()
              .orElse(null);
      Advice advice =
          policy.advise(
              named,
              settings.containsKey(Step.STRICT),
              new History(changes),
              latest,
              this::departed,
              now);
      Step step = advice.step();
      if (step == null) {
        return;
      }
      if (step.undoes()) {
        inForce = earlier.pop();
      } else if (step != Step.KEEP) {
        earlier.push(inForce);
        inForce = settings.get(step);
      }
      // As in the poller, a change comes just after a sweep.
      Instant time = now.plusSeconds(1);
      changes.add(
          new Change(
              changes.size(),
              time,
              step,
              Change.State.APPLIED,
              Map.of(),
              Map.of(),
              "",
              "",
              null,
              advice.gbps()));
    }

    /** All of a phase's jobs end with it, and the hooks report that. */
    private double departed(Observation window, Instant until) {
      return phaseEnds.ceiling(window.to()).isBefore(until) ? window.gbps() : 0;
    }
  }
}
