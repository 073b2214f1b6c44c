package io.bhealth.congestion.tuning;

import io.bhealth.congestion.PortTraffic;
import io.bhealth.congestion.TrafficWindow;
import io.bhealth.model.Delta;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/**
 * How a phase fares under one setting, once it has settled.
 *
 * @param victims the share of the bystanders' traffic that arrived; empty if there are none
 * @param contributors their least possible completion time over the real one; empty likewise
 * @param sent each link's load
 * @param waited the share of the time for which each link had a packet and no credit
 */
record Sample(
    OptionalDouble victims, OptionalDouble contributors, List<Double> sent, List<Double> waited) {
  /** How wide PortXmitWait is. */
  enum Register {
    WIDE(Long.MAX_VALUE),
    /** It stops when full. It is taken to be cleared at every sweep, which is the best case. */
    NARROW((1L << 32) - 1);

    private final long most;

    Register(long most) {
      this.most = most;
    }
  }

  /** Victims and contributors count alike; 1 is the best. */
  double score() {
    return DoubleStream.concat(victims.stream(), contributors.stream()).average().orElseThrow();
  }

  /** All that the product is shown: the counters of a window that went like this, and routes. */
  TrafficWindow counters(Instant from, Instant to, Register register) {
    double capacity = ModelLinks.slots(Duration.between(from, to)) * ModelLinks.PACKET_BYTES;
    List<PortTraffic> ports = new ArrayList<>();
    for (int link = 0; link < ModelLinks.COUNT; link++) {
      var port = ModelLinks.port(link);
      long ticks = Math.round(waited.get(link) * capacity / PortTraffic.bytesPerTick(port.link()));
      ports.add(
          new PortTraffic(
              port,
              Delta.of(Math.round(sent.get(link) * capacity), false),
              Delta.of(Math.min(ticks, register.most), ticks >= register.most)));
    }
    return new TrafficWindow(from, to, ports, ModelLinks.ROUTES, false);
  }
}
