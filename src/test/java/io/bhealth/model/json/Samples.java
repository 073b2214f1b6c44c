package io.bhealth.model.json;

import io.bhealth.model.BestSeen;
import io.bhealth.model.Caller;
import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.Epoch;
import io.bhealth.model.Expectation;
import io.bhealth.model.JobId;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Samples with every optional part, and with none. */
public final class Samples {
  public static final Moment START =
      new Moment("boot-1", Duration.ofMillis(259_200_010), Instant.parse("2026-01-01T00:00:00Z"));
  public static final Moment END = START.plus(Duration.ofMinutes(15));
  public static final PortName PORT = new PortName("mlx5_0", 1);
  public static final RunRef RUN = new RunRef(new JobId(4711, 3), new Caller("user1", false), 6);

  private static final Link FULL = new Link(LinkState.ACTIVE, 400.0, 4);
  private static final Epoch EPOCH = new Epoch("5f3a", 2, START);

  private Samples() {}

  public static Sample bare(String host, long sequence) {
    return new Sample(host, EPOCH, sequence, END, null, List.of(), List.of(), List.of(), null);
  }

  public static PortStatus status(PortName name) {
    return new PortStatus(
        name,
        "0xa088c20300000010",
        "0000:18:00.0",
        true,
        new Link(LinkState.ACTIVE_DEFER, 2.5, 1),
        new Pcie(8, 16),
        new BestSeen(400.0, 4, new Pcie(16, 32)),
        new Expectation(Expectation.Source.RULE, 400.0, null));
  }

  public static RunWindow window() {
    Map<String, Delta> deltas =
        Map.of(
            "symbol_error", Delta.of(500, true),
            "port_xmit_data", Delta.of(Long.MAX_VALUE, false),
            "link_downed", Delta.of(0, false),
            "port_xmit_wait", Delta.UNKNOWN);
    PortWindow port = new PortWindow(status(PORT), FULL, deltas, Map.of("symbol_error", 20L));
    RunRef other = new RunRef(new JobId(4712, 0), new Caller("root", true), 5);
    return new RunWindow(START, END, List.of(port), List.of(other));
  }

  public static Sample full(RunEvent event) {
    Map<String, Count> odometer =
        Map.of(
            "symbol_error", new Count(500, 2, Count.Status.LIVE),
            "port_xmit_wait", new Count(4_294_967_295L, 1, Count.Status.PINNED),
            "link_downed", new Count(0, 0, Count.Status.UNREADABLE));
    PortStatus missing =
        new PortStatus(
            new PortName("mlx5_1", 1), null, null, false, Link.MISSING, null, null, null);
    return new Sample(
        "n01.example.org",
        EPOCH,
        7,
        END,
        START.time(),
        List.of(new PortSample(status(PORT), odometer), new PortSample(missing, Map.of())),
        List.of(
            new Rise(PORT, "symbol_error", 500, true, START, END, 0.42, List.of(RUN)),
            new Rise(PORT, "link_downed", 1, false, START, END, null, List.of())),
        List.of(RUN),
        event);
  }
}
