package io.bhealth.model;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one port did during a run.
 *
 * @param status the port with the worst link and PCIe link of any sample in the run
 * @param sharedErrors the part of each error counter's rise that came while other runs were open
 * @param traffic follows from the deltas, and is kept since a report asks for it many times
 * @param isFreeOfErrors whether every error counter that it lists is known to have stood still;
 *     kept likewise
 */
public record PortWindow(
    PortStatus status,
    Link linkAtStart,
    Map<String, Delta> deltas,
    Map<String, Long> sharedErrors,
    Traffic traffic,
    boolean isFreeOfErrors) {
  public PortWindow(
      PortStatus status,
      Link linkAtStart,
      Map<String, Delta> deltas,
      Map<String, Long> sharedErrors,
      Traffic traffic) {
    this(status, linkAtStart, deltas, sharedErrors, traffic, errorsStoodStill(deltas));
  }

  public PortWindow(
      PortStatus status,
      Link linkAtStart,
      Map<String, Delta> deltas,
      Map<String, Long> sharedErrors) {
    this(status, linkAtStart, deltas, sharedErrors, Traffic.of(deltas));
  }

  public PortName name() {
    return status.name();
  }

  private static boolean errorsStoodStill(Map<String, Delta> deltas) {
    for (Map.Entry<String, Delta> entry : deltas.entrySet()) {
      Delta delta = entry.getValue();
      if ((delta.amount() > 0 || !delta.isKnown()) && Counter.roleOf(entry.getKey()).isError()) {
        return false;
      }
    }
    return true;
  }

  public @Nullable Double load(Duration window) {
    Double rate = status.link().rateGbps();
    return traffic().load(rate != null ? rate : linkAtStart.rateGbps(), window);
  }
}
