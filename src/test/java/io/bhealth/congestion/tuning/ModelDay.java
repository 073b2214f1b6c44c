package io.bhealth.congestion.tuning;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One seed's traffic, and how it fares under any setting. A null setting is no control. */
final class ModelDay {
  /**
   * Two runs of the same traffic, with other random marks and message times. Whatever chooses a
   * setting looks at the one and is scored on the other, so that picking noise gains nothing.
   */
  enum Run {
    SEEN,
    SCORED
  }

  private record Key(Phase.Kind kind, @Nullable Setting setting, Run run) {}

  final List<Phase> phases;

  private final long seed;
  private final Duration warmUp;
  private final Map<Key, Sample> samples = new HashMap<>();

  ModelDay(long seed, Duration warmUp) {
    this.seed = seed;
    this.warmUp = warmUp;
    this.phases = TrafficMix.of(seed);
  }

  /** The same traffic, with samples so many times as long. */
  ModelDay longer(int times) {
    return new ModelDay(seed, warmUp.multipliedBy(times));
  }

  Sample sample(Phase phase, @Nullable Setting setting, Run run) {
    long runSeed = Objects.hash(seed, phase.kind().name(), run.name());
    return samples.computeIfAbsent(
        new Key(phase.kind(), setting, run),
        key -> CreditFabric.sample(phase, setting, runSeed, warmUp));
  }

  Outcome fixed(@Nullable Setting setting, Run run) {
    return play(phase -> setting, run);
  }

  /** Has tried every choice on each phase, and takes the best from the phase's first moment. */
  Outcome oracle(List<Setting> choices, Run run) {
    return play(
        phase ->
            Collections.max(
                choices, Comparator.comparingDouble(one -> sample(phase, one, Run.SEEN).score())),
        run);
  }

  private Outcome play(Function<Phase, @Nullable Setting> choice, Run run) {
    List<Sample> minutes = new ArrayList<>();
    int changes = 0;
    Setting last = choice.apply(phases.get(0));
    for (Phase phase : phases) {
      Setting setting = choice.apply(phase);
      minutes.addAll(Collections.nCopies(phase.minutes(), sample(phase, setting, run)));
      changes += Objects.equals(setting, last) ? 0 : 1;
      last = setting;
    }
    return new Outcome(minutes, changes);
  }
}
