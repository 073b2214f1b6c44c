package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.PortName;
import io.bhealth.model.Rise;
import io.bhealth.model.Severity;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges what sweeps saw at the ends of cables, by the same limits as hosts. Each end is judged on
 * its own: two views of one link are never added.
 */
public final class CableJudge {
  private final CounterJudge counters;
  private final WaitJudge waits;

  public CableJudge(Limits limits) {
    this.counters = new CounterJudge(limits);
    this.waits = new WaitJudge(limits);
  }

  /** The findings of one step: its link, its errors, and its congestion. */
  public List<Finding> judge(CableStep step) {
    List<Finding> findings = new ArrayList<>(link(step));
    findings.addAll(rises(List.of(step), rise -> true));
    findings.addAll(congestion(step));
    return findings;
  }

  /** Whether a step is worth keeping: it has a finding, or a rise that could add up to one. */
  public boolean isNotable(CableStep step) {
    return step.deltas().entrySet().stream()
            .anyMatch(
                entry -> entry.getValue().amount() > 0 && Counter.roleOf(entry.getKey()).isError())
        || !link(step).isEmpty()
        || !congestion(step).isEmpty();
  }

  /** The link's state at the end of the step. */
  public List<Finding> link(CableStep step) {
    List<Finding> findings = shortfalls(step);
    Double usual = step.usualRateGbps();
    if (findings.isEmpty() && usual != null) {
      String runs = LinkJudge.describe(step.link());
      findings =
          List.of(
              Finding.of(
                  FindingKind.LINK_DEGRADED,
                  Severity.WARN,
                  null,
                  null,
                  runs + " among " + Words.number(usual),
                  "the link runs at "
                      + runs
                      + ", where most comparable links run at "
                      + Words.number(usual)
                      + " Gb/s"));
    }
    return findings.stream().map(finding -> placed(finding, step)).toList();
  }

  /** How the link falls short of what is expected of it. */
  static List<Finding> shortfalls(CableStep step) {
    return LinkJudge.shortfall(step.link(), step.expected()).stream().toList();
  }

  public List<Finding> congestion(CableStep step) {
    return waits.on(hostOf(step)).judge(step.deltas(), step.from(), step.to(), step.load()).stream()
        .map(finding -> placed(finding, step))
        .toList();
  }

  /** An error counter that could show no rise in the step, because it is pinned. */
  public Optional<Finding> blind(CableStep step) {
    List<String> unknown =
        step.deltas().entrySet().stream()
            .filter(
                entry -> !entry.getValue().isKnown() && Counter.roleOf(entry.getKey()).isError())
            .map(Map.Entry::getKey)
            .toList();
    return unknown.isEmpty() || !step.link().state().isUp()
        ? Optional.empty()
        : Optional.of(
            placed(
                Unmeasured.BLIND_COUNTERS.finding(
                    null, null, "saturated or not read, so unknown: " + String.join(", ", unknown)),
                step));
  }

  /** That the sweep which ends a step could not have seen damage at the cable's switch end. */
  @Internal
  public static Optional<Finding> unread(CableStep step, Sweep sweep) {
    SweptPort port = requireNonNull(sweep.ports().get(step.cable().switchPort().end()));
    if (SweptEnds.isRead(port)) {
      return Optional.empty();
    }
    String why =
        port.port().link().state() == LinkState.UNKNOWN
            ? "the last sweep did not reach this switch port"
            : "this switch port's error counters were saturated or not read in the last sweep";
    return Optional.of(
        placed(
            Finding.of(
                FindingKind.UNMEASURED,
                Severity.WARN,
                null,
                null,
                "switch end unknown",
                why + ", so damage to what the host sends is unknown"),
            step));
  }

  /**
   * The error counters of each cable end over several steps, in its worst hour.
   *
   * @param isRecent a finding needs a rise that ends at a time which passes this test
   */
  public List<Finding> rises(List<CableStep> steps, Predicate<Instant> isRecent) {
    record Series(Cable.End end, FabricEnd switchEnd, String counter) {}
    Map<Series, List<Rise>> rises = new LinkedHashMap<>();
    Map<Series, CableStep> latest = new HashMap<>();
    for (CableStep step : steps) {
      step.deltas()
          .forEach(
              (counter, delta) -> {
                if (delta.amount() > 0 && Counter.roleOf(counter).isError()) {
                  Series series =
                      new Series(step.cable().end(), step.cable().switchPort().end(), counter);
                  rises
                      .computeIfAbsent(series, unused -> new ArrayList<>())
                      .add(
                          new Rise(
                              asPortName(step),
                              counter,
                              delta.amount(),
                              delta.isLowerBound(),
                              moment(step.from()),
                              moment(step.to()),
                              step.load(),
                              List.of()));
                  latest.put(series, step);
                }
              });
    }
    List<Finding> findings = new ArrayList<>();
    rises.forEach(
        (series, ofSeries) -> {
          CableStep step = requireNonNull(latest.get(series));
          counters
              .on(hostOf(step))
              .judge(ofSeries, moment(step.to()), rise -> isRecent.test(rise.to().time()))
              .ifPresent(finding -> findings.add(placed(finding, step)));
        });
    return findings;
  }

  /**
   * What stands after a sweep, worst first: links' states and congestion by that sweep, and the
   * errors of the cables that lead to no host by the day before it.
   */
  @Internal
  public List<Finding> standing(List<CableStep> atSweep, List<CableStep> dayOfNoHost) {
    List<Finding> findings = new ArrayList<>();
    for (Finding rise : rises(dayOfNoHost, time -> true)) {
      findings.add(
          requireNonNull(rise.cable()).isBetweenSwitches()
              ? rise
              : rise.asWarning("no record shows that the node stayed up"));
    }
    for (CableStep step : atSweep) {
      findings.addAll(link(step));
      findings.addAll(congestion(step));
    }
    Comparator<Finding> worstFirst = Finding::worstFirst;
    findings.sort(worstFirst.thenComparing(Finding::place, NaturalOrder::compare));
    return findings;
  }

  /** The finding, at the step's end of its cable. */
  public static Finding placed(Finding finding, CableStep step) {
    HostEnd host = step.host();
    return finding.at(
        host == null ? null : host.host(), host == null ? null : host.port(), step.cable());
  }

  private static @Nullable String hostOf(CableStep step) {
    return step.host() == null ? null : step.host().host();
  }

  private static PortName asPortName(CableStep step) {
    return new PortName(step.cable().switchPort().guid(), step.cable().switchPort().number());
  }

  /** Sweeps go by the poller's clock alone. */
  private static Moment moment(Instant time) {
    return new Moment("", Duration.between(Instant.EPOCH, time), time);
  }
}
