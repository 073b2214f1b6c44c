package io.bhealth.model;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A port in a sample. The odometer lists, by sysfs name, only the counters that the port has. */
public record PortSample(PortStatus status, Map<String, Count> odometer) {
  public PortName name() {
    return status.name();
  }

  /** The error counters that cannot show a rise from here on, by name, each with the reason. */
  @Internal
  public SortedMap<String, Count.Status> blindCounters() {
    SortedMap<String, Count.Status> blind = new TreeMap<>();
    odometer.forEach(
        (name, count) -> {
          if (count.status() != Count.Status.LIVE && Counter.isNeeded(name)) {
            blind.put(name, count.status());
          }
        });
    return blind;
  }
}
