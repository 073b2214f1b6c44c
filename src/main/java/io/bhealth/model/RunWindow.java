package io.bhealth.model;

import java.time.Duration;
import java.util.List;

/**
 * The odometer at a run's end minus at its start, whole: no lost record can corrupt it.
 *
 * @param observations each gauge's worst reading in the run, and the run's events
 */
public record RunWindow(
    Moment start,
    Moment end,
    List<PortWindow> ports,
    List<RunRef> sharedWith,
    List<Observation> observations) {
  /** A window of counters and links alone. */
  public RunWindow(Moment start, Moment end, List<PortWindow> ports, List<RunRef> sharedWith) {
    this(start, end, ports, sharedWith, List.of());
  }

  @Internal
  public RunWindow withPorts(List<PortWindow> newPorts) {
    return new RunWindow(start, end, newPorts, sharedWith, observations);
  }

  @Internal
  public RunWindow withSharedWith(List<RunRef> newSharedWith) {
    return new RunWindow(start, end, ports, newSharedWith, observations);
  }

  @Internal
  public RunWindow withObservations(List<Observation> newObservations) {
    return new RunWindow(start, end, ports, sharedWith, newObservations);
  }

  public Duration length() {
    return end.since(start);
  }
}
