package io.bhealth.model.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.Epoch;
import io.bhealth.model.Link;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LikePortsTest {
  private static final List<String> COUNTERS =
      List.of("VL15_dropped", "port_xmit_data", "symbol_error", "link_downed");

  @Property(tries = 300, seed = "1")
  void portsComeBackHoweverTheyDiffer(@ForAll long seed) {
    Random random = new Random(seed);
    List<PortSample> ports = new ArrayList<>();
    List<PortWindow> windows = new ArrayList<>();
    for (int adapter = 0; adapter < 8; adapter++) {
      PortStatus status = status(adapter, random);
      Map<String, Count> counts = new HashMap<>();
      Map<String, Delta> deltas = new HashMap<>();
      for (String counter : COUNTERS.subList(0, rarely(random) ? random.nextInt(4) : 4)) {
        long amount =
            random.nextBoolean() ? 0 : random.nextLong(Long.MAX_VALUE) >> random.nextInt(63);
        counts.put(
            counter,
            new Count(
                amount,
                rarely(random) ? 1 : 0,
                rarely(random) ? Count.Status.PINNED : Count.Status.LIVE));
        deltas.put(counter, rarely(random) ? Delta.UNKNOWN : Delta.of(amount, rarely(random)));
      }
      ports.add(new PortSample(status, counts));
      windows.add(
          new PortWindow(
              status,
              rarely(random) ? Link.MISSING : status.link(),
              deltas,
              rarely(random) ? Map.of("symbol_error", 3L) : Map.of()));
    }
    Sample sample = sample(ports);
    RunWindow window = new RunWindow(Samples.START, Samples.END, windows, List.of());

    assertThat(SampleJson.read(Json.read(Json.write(SampleJson.writeBriefly(sample)))))
        .isEqualTo(sample);
    assertThat(RunWindowJson.read(Json.read(Json.write(RunWindowJson.writeBriefly(window)))))
        .isEqualTo(window);
  }

  @Test
  void theStoreWritesALikePortBrieflyAndTheSpoolWhole() {
    Sample sample = sample(List.of(port(0, 5), port(1, 7)));

    assertThat(Json.pretty(SampleJson.writeBriefly(sample)).replaceAll("\\s", ""))
        .containsOnlyOnce("infiniband")
        .contains("\"amounts\":[0,7]");
    assertThat(Json.pretty(SampleJson.write(sample))).doesNotContain("amounts");
  }

  private static PortSample port(int adapter, long errors) {
    return new PortSample(
        Samples.status(new PortName("mlx5_" + adapter, 1)),
        Map.of("symbol_error", new Count(errors, 0, Count.Status.LIVE)));
  }

  private static PortStatus status(int adapter, Random random) {
    PortName name = new PortName("mlx5_" + adapter, 1);
    PortStatus status =
        Samples.status(name)
            .identifiedAs(
                name,
                rarely(random) ? null : "0x" + adapter,
                rarely(random) ? null : "0:" + adapter);
    return rarely(random) ? status.withLink(Link.MISSING, null) : status;
  }

  private static Sample sample(List<PortSample> ports) {
    return new Sample(
        "n1",
        new Epoch("state", 1, Samples.START),
        1,
        Samples.END,
        null,
        ports,
        List.of(),
        List.of(),
        null);
  }

  private static boolean rarely(Random random) {
    return random.nextInt(20) == 0;
  }
}
