package io.bhealth.congestion.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.ModelDay.Run;
import io.bhealth.congestion.tuning.Sample.Register;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TuningScoreTest {
  private static final Setting WEAK = new Setting(15, 2048, 1, 50);
  private static final Setting STRONG = new Setting(10, 3, 1, 10);

  private final ModelDay day = new ModelDay(1, Duration.ofNanos(200_000));

  @Test
  void theLoopRescuesVictimsUnlessItsWaitRegistersFill() {
    ModelTuner tuner =
        new ModelTuner(
            ConfigFile.defaults().tuning().policy(),
            WEAK,
            Map.of(Step.FIRM, STRONG, Step.GENTLE, WEAK),
            Duration.ofMinutes(5),
            Register.WIDE,
            0);
    assertThat(tuner.play(day, Run.SCORED).victimsThroughput())
        .isGreaterThan(day.fixed(WEAK, Run.SCORED).victimsThroughput());
    Outcome blind = tuner.reading(Register.NARROW, Duration.ofMinutes(5)).play(day, Run.SCORED);
    assertThat(blind.changes()).isZero();
    assertThat(blind.score()).isCloseTo(day.fixed(WEAK, Run.SCORED).score(), within(1e-9));
  }

  @Test
  void theOracleChoosesOnOneRunAndIsScoredOnTheOther() {
    int minute = 0;
    Outcome oracle = day.oracle(List.of(WEAK, STRONG), Run.SCORED);
    for (Phase phase : day.phases) {
      boolean strong =
          day.sample(phase, STRONG, Run.SEEN).score() > day.sample(phase, WEAK, Run.SEEN).score();
      assertThat(oracle.samples().get(minute))
          .isEqualTo(day.sample(phase, strong ? STRONG : WEAK, Run.SCORED));
      minute += phase.minutes();
    }
    // On the run that it saw, no fixed choice can match it.
    assertThat(day.oracle(List.of(WEAK, STRONG), Run.SEEN).score())
        .isGreaterThan(day.fixed(WEAK, Run.SEEN).score())
        .isGreaterThan(day.fixed(STRONG, Run.SEEN).score());
    assertThat(day.fixed(STRONG, Run.SEEN)).isNotEqualTo(day.fixed(STRONG, Run.SCORED));
  }

  @Test
  void intervalsFollowStudentsT() {
    // 1 to 24 have a variance of 50, and t for 23 degrees of freedom is 2.069.
    Estimate estimate = Estimate.of(IntStream.rangeClosed(1, 24).asDoubleStream().toArray());
    assertThat(estimate.mean()).isEqualTo(12.5);
    assertThat(estimate.margin()).isCloseTo(2.069 * Math.sqrt(50.0 / 24), within(0.002));
  }

  @Test
  void aGainCountsOnlyIfItsIntervalIsAboveZero() {
    Estimate oracle = new Estimate(2, 1);
    assertThat(TuningScore.verdict(new Estimate(2, 3), oracle)).contains("not shown");
    assertThat(TuningScore.verdict(oracle, new Estimate(1, 0.5))).contains("50%", "is met");
    assertThat(TuningScore.verdict(oracle, new Estimate(1, 1.5))).contains("NOT met");
    assertThat(TuningScore.verdict(oracle, new Estimate(0.8, 0.1))).contains("40%", "NOT met");
  }
}
