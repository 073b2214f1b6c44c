package io.bhealth.model;

import java.time.Duration;
import java.util.List;

/** The odometer at a run's end minus at its start, whole: no lost record can corrupt it. */
public record RunWindow(Moment start, Moment end, List<PortWindow> ports, List<RunRef> sharedWith) {
  public Duration length() {
    return end.since(start);
  }
}
