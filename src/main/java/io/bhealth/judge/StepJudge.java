package io.bhealth.judge;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.PortSample;
import io.bhealth.model.Sample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges a host's latest step once for all the jobs that run there. After a calm step a job with no
 * finding on that host still has none, so a record costs the same however many jobs share the host.
 */
@Internal
public final class StepJudge {
  private final CounterJudge counters;
  private final WaitJudge waits;

  public StepJudge(Limits limits) {
    this.counters = new CounterJudge(limits);
    this.waits = new WaitJudge(limits);
  }

  /** The step runs from {@code before} to the host's newest sample. */
  public boolean isCalm(Sample before, HostEvidence host, HostHealth health) {
    Sample newest = host.newest();
    return health.findings().isEmpty()
        && health.spentFaults().isEmpty()
        // The evidence may not reach back to the start of a longer step.
        && newest.at().since(before.at()).compareTo(Counter.Role.PHYSICAL.period()) <= 0
        && Tally.plus(List.of(), host.rises()).stream().noneMatch(counters::mayReachALimit)
        && newest.ports().stream().noneMatch(port -> waited(before, newest, port));
  }

  private boolean waited(Sample before, Sample newest, PortSample port) {
    Map<String, Count> start = before.port(port.name()).map(PortSample::odometer).orElse(Map.of());
    Map<String, Delta> deltas = new HashMap<>();
    port.odometer().forEach((name, end) -> deltas.put(name, Delta.between(start.get(name), end)));
    return !waits
        .judge(deltas, before.at().onClockOf(newest.at()), newest.at().time(), null)
        .isEmpty();
  }
}
