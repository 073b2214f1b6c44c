package io.bhealth.model.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.window.OpenRun;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Decoded counters share their names, and must still behave as the sorted maps that were written.
 */
class CounterMapsTest {
  private static final PortStatus PORT =
      new PortStatus(
          new PortName("mlx5_0", 1), null, null, true, ScriptedHost.FULL, null, null, null);

  @Test
  void decodedOdometersEqualThoseWrittenAndSubtractAlike() {
    Random random = new Random(1);
    // More sets of counters than are shared.
    for (int round = 0; round < 1500; round++) {
      List<Counter> counters =
          Counter.catalogue().stream().filter(unused -> random.nextInt(4) == 0).toList();
      Map<String, Count> start = odometer(counters, 0, random);
      Map<String, Count> end =
          odometer(random.nextBoolean() ? counters : Counter.catalogue(), 3, random);

      assertThat(decoded(start))
          .isEqualTo(start)
          .hasSameHashCodeAs(start)
          .doesNotContainKey("absent");
      assertThat(List.copyOf(OpenRun.deltas(decoded(start), decoded(end)).entrySet()))
          .isEqualTo(List.copyOf(OpenRun.deltas(start, end).entrySet()));
    }
  }

  private static Map<String, Count> odometer(List<Counter> counters, int least, Random random) {
    Map<String, Count> odometer = new TreeMap<>();
    for (Counter counter : counters) {
      odometer.put(
          counter.name(),
          new Count(
              least + random.nextInt(3),
              random.nextInt(2),
              List.of(Count.Status.values()).get(random.nextInt(3))));
    }
    return odometer;
  }

  private static Map<String, Count> decoded(Map<String, Count> odometer) {
    return PortSampleJson.read(
            Json.read(Json.write(PortSampleJson.write(new PortSample(PORT, odometer)))))
        .odometer();
  }
}
