package io.bhealth.window;

import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import java.util.Map;
import java.util.Set;

/**
 * One look at a port's registers.
 *
 * @param values raw and unsigned, by counter name
 * @param unreadable the counters that the port lists, but gave no number for
 */
public record Reading(PortStatus status, Map<String, Long> values, Set<String> unreadable) {
  public PortName name() {
    return status.name();
  }
}
