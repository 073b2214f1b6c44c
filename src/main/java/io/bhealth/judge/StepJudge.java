package io.bhealth.judge;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.PortSample;
import io.bhealth.model.Sample;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges a host's latest step once for all the jobs that run there. After a calm step a job with no
 * finding on that host still has none, so a record costs the same however many jobs share the host.
 */
@Internal
public final class StepJudge {
  /** A calm job is judged this often all the same, which keeps its runs' progress near. */
  public static final Duration CALM_JOBS_STAND = Duration.ofHours(6);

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
        && Tally.plus(List.of(), host.rises()).stream()
            .noneMatch(counters.on(newest.host())::mayReachALimit)
        && newest.ports().stream().noneMatch(port -> waited(before, newest, port));
  }

  /** Small steps add up, so each is judged as if it went on until its jobs are next looked at. */
  private boolean waited(Sample before, Sample newest, PortSample port) {
    Map<String, Count> start = before.port(port.name()).map(PortSample::odometer).orElse(Map.of());
    Map<String, Delta> deltas = new HashMap<>();
    double times =
        (double) CALM_JOBS_STAND.toSeconds()
            / (double) Math.max(1, newest.at().since(before.at()).toSeconds());
    port.odometer()
        .forEach(
            (name, end) -> {
              Delta step =
                  Counter.roleOf(name).followsTraffic()
                      ? Delta.between(start.get(name), end)
                      : Delta.UNKNOWN;
              if (step.isKnown()) {
                deltas.put(
                    name, new Delta((long) (times * (double) step.amount()), step.certainty()));
              }
            });
    return !waits
        .on(newest.host())
        .judge(deltas, before.at().onClockOf(newest.at()), newest.at().time(), null)
        .isEmpty();
  }
}
