package io.bhealth.congestion;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Traffic;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The fabric between two readings.
 *
 * @param ports both ends of every cable, the adapters' included
 * @param forwarding {@link Forwarding#NONE} if the tables are unknown
 * @param partial whether either reading missed part of the fabric
 */
public record TrafficWindow(
    Instant from, Instant to, List<PortTraffic> ports, Forwarding forwarding, boolean partial) {

  /** From the steps between two sweeps, which must include the adapters' ends. */
  public static TrafficWindow of(
      Sweep earlier, Sweep later, List<CableStep> steps, Forwarding forwarding) {
    List<PortTraffic> ports = new ArrayList<>();
    for (CableStep step : steps) {
      SweptPort atSwitch = requireNonNull(later.ports().get(step.cable().switchPort().end()));
      (step.cable().end() == Cable.End.SWITCH ? Optional.of(atSwitch) : later.peerOf(atSwitch))
          .map(SweptPort::port)
          .filter(port -> !port.link().state().isDown())
          .ifPresent(
              port ->
                  ports.add(
                      new PortTraffic(
                          port,
                          Traffic.of(step.deltas()).xmitBytes(),
                          step.deltas().getOrDefault(Counter.XMIT_WAIT, Delta.UNKNOWN))));
    }
    boolean partial = !earlier.problems().isEmpty() || !later.problems().isEmpty();
    return new TrafficWindow(earlier.time(), later.time(), ports, forwarding, partial);
  }

  public Duration length() {
    return Duration.between(from, to);
  }
}
