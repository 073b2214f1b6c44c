package io.bhealth.model;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one port did during a run.
 *
 * @param status the port with the worst link and PCIe link of any sample in the run
 * @param sharedErrors the part of each error counter's rise that came while other runs were open
 */
public record PortWindow(
    PortStatus status,
    Link linkAtStart,
    Map<String, Delta> deltas,
    Map<String, Long> sharedErrors) {

  public PortName name() {
    return status.name();
  }

  public Traffic traffic() {
    return Traffic.of(deltas);
  }

  public @Nullable Double load(Duration window) {
    Double rate = status.link().rateGbps();
    return traffic().load(rate != null ? rate : linkAtStart.rateGbps(), window);
  }
}
