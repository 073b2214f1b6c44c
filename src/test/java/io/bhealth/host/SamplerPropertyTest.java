package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Moment;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import io.bhealth.sim.Ran;
import io.bhealth.testing.InMemory;
import io.bhealth.window.Gaps;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Plays random schedules on the real sampler, and holds its records against what really happened.
 */
class SamplerPropertyTest {
  @Property(tries = 25, seed = "4711", shrinking = ShrinkingMode.OFF)
  void aRiseIsCountedOnceForTheJobsThatWereRunningAndIsExactUnlessMarked(@ForAll long seed)
      throws IOException {
    Path directory = InMemory.directory();
    try {
      Schedule schedule = new Schedule(new TestHost(directory, 1), new Random(seed));
      schedule.play(70);
      List<Sample> records = schedule.records();

      assertThat(records)
          .map(Sample::sequence)
          .isEqualTo(LongStream.rangeClosed(1, records.size()).boxed().toList());
      for (int i = 1; i < records.size(); i++) {
        checkTotals(schedule, records.get(i - 1), records.get(i));
        checkRises(schedule, records.get(i).rises());
        checkRises(schedule, Gaps.before(records.get(i), records.get(i - 1)));
        checkWindow(schedule, records.get(i));
      }
    } finally {
      Ran.run(List.of("rm", "-r", directory.toString()), Map.of()).ok();
    }
  }

  private static void checkTotals(Schedule schedule, Sample before, Sample after) {
    for (String counter : Schedule.COUNTERS) {
      Count start = before.ports().get(0).odometer().get(counter);
      Count end = after.ports().get(0).odometer().get(counter);
      long listed =
          after.rises().stream()
              .filter(rise -> rise.counter().equals(counter))
              .mapToLong(Rise::amount)
              .sum();
      assertThat(end.total() - start.total()).isGreaterThanOrEqualTo(listed);
      long recovered =
          Gaps.before(after, before).stream()
              .filter(rise -> rise.counter().equals(counter))
              .mapToLong(Rise::amount)
              .sum();
      assertThat(end.total() - start.total()).isEqualTo(listed + recovered);
      if (Counter.roleOf(counter).canClose() && !schedule.resetWasKilled(before.at(), after.at())) {
        assertThat(end.total() - start.total()).isEqualTo(listed);
      }
      assertTruthful(
          Delta.between(start, end), schedule.trueRise(counter, before.at(), after.at()));
    }
  }

  private static void checkRises(Schedule schedule, List<Rise> rises) {
    for (Rise rise : rises) {
      assertTruthful(
          Delta.of(rise.amount(), rise.lowerBound()),
          schedule.trueRise(rise.counter(), rise.from(), rise.to()));
      assertThat(rise.runs())
          .map(run -> run.job().id())
          .containsExactlyInAnyOrderElementsOf(schedule.runningThroughout(rise.from(), rise.to()));
    }
  }

  private static void checkWindow(Schedule schedule, Sample record) {
    if (record.event() instanceof RunEvent.Ended ended) {
      Moment start = schedule.startOfRunEndedAt(record.at());
      assertThat(ended.window() == null ? null : ended.window().start()).isEqualTo(start);
      if (start != null) {
        for (String counter : Schedule.COUNTERS) {
          assertTruthful(
              TestHost.delta(record, 0, counter), schedule.trueRise(counter, start, record.at()));
        }
      }
    }
  }

  private static void assertTruthful(Delta delta, long truth) {
    assertThat(delta.amount())
        .isBetween(delta.certainty() == Delta.Certainty.EXACT ? truth : 0, truth);
  }
}
