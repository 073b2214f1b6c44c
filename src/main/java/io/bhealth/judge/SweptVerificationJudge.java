package io.bhealth.judge;

import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.LinkState;
import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Judges a verification at the switch end, from the sweeps either side of it. The counters there
 * have to be as still as the host's. If the first sweep is from well before the start, a rise may
 * be the old fault's or the repair's, and proves nothing either way.
 */
public final class SweptVerificationJudge {
  private static final Duration WELL_BEFORE = Duration.ofMinutes(1);

  private SweptVerificationJudge() {}

  /**
   * Empty if the later sweep did not read all of the ports, so that the next one has to tell.
   *
   * @param steps the host's notable steps. They can know of a better link than the host ever saw.
   */
  public static Optional<Proof> judge(
      Attempt attempt,
      List<SwitchPort> ports,
      @Nullable Sweep before,
      Sweep after,
      List<CableStep> steps) {
    if (ports.isEmpty()
        || !ports.stream().allMatch(port -> wasRead(after.ports().get(port.end())))) {
      return Optional.empty();
    }
    List<String> faults = new ArrayList<>();
    List<String> doubts = new ArrayList<>();
    for (SwitchPort port : ports) {
      SweptPort first = before == null ? null : before.ports().get(port.end());
      SweptPort last = Objects.requireNonNull(after.ports().get(port.end()));
      if (last.port().link().state().isDown()) {
        faults.add(port + ": the link is " + last.port().link().state());
        continue;
      }
      steps.stream()
          .filter(
              step ->
                  step.to().equals(after.time())
                      && step.cable().switchPort().end().equals(port.end()))
          .flatMap(step -> CableJudge.shortfalls(step).stream())
          .forEach(shortfall -> faults.add(port + ": " + shortfall.message()));
      if (before == null || first == null || !wasRead(first)) {
        doubts.add(port + ": the sweep before the verification did not read it");
      } else {
        Map<String, Delta> deltas = deltas(first, last);
        String rises = VerificationJudge.risesInWords(deltas);
        Duration lead = Duration.between(before.time(), attempt.began());
        Duration step = Duration.between(before.time(), after.time());
        String fact =
            port
                + ": "
                + rises
                + " in "
                + Words.duration(step)
                + " "
                + Words.load(Traffic.of(deltas).load(last.port().link().rateGbps(), step));
        if (rises.isEmpty()) {
          VerificationJudge.blindness(deltas)
              .ifPresent(
                  blind ->
                      doubts.add(
                          port
                              + ": "
                              + blind
                              + "; `bhealth sweep --reset` frees a saturated counter"));
        } else if (lead.compareTo(WELL_BEFORE) > 0) {
          doubts.add(
              fact
                  + ", counted from a sweep "
                  + Words.duration(lead)
                  + " before the verification, so the rise may be older than the repair");
        } else {
          faults.add(fact);
        }
      }
    }
    return Optional.of(Proof.weighing(faults, doubts));
  }

  private static boolean wasRead(@Nullable SweptPort port) {
    return port != null
        && port.port().link().state() != LinkState.UNKNOWN
        && port.counters().values().stream()
            .anyMatch(counter -> counter.count().status() != Count.Status.UNREADABLE);
  }

  private static Map<String, Delta> deltas(SweptPort first, SweptPort last) {
    Map<String, Count> start = first.odometer();
    Map<String, Delta> deltas = new TreeMap<>();
    last.odometer().forEach((name, end) -> deltas.put(name, Delta.between(start.get(name), end)));
    return deltas;
  }
}
