package io.bhealth.model;

import java.util.Map;

/** A port in a sample. The odometer lists, by sysfs name, only the counters that the port has. */
public record PortSample(PortStatus status, Map<String, Count> odometer) {
  public PortName name() {
    return status.name();
  }
}
