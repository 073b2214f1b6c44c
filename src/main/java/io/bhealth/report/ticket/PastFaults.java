package io.bhealth.report.ticket;

import io.bhealth.judge.PortsToday;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.Decision;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.Link;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.report.HostReport;
import io.bhealth.report.HostSummary;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells what became of the faults that a host's decisions were about. */
final class PastFaults {
  private final HostReport report;
  private final List<Attempt> attempts;
  private final Function<SwitchPort, Link> swept;

  PastFaults(HostReport report, List<Attempt> attempts, Function<SwitchPort, Link> swept) {
    this.report = report;
    this.attempts = attempts;
    this.swept = swept;
  }

  /**
   * One for each matter that is no present fault: those that are not over first, then the latest.
   */
  List<PastFault> of(List<Decision> decisions) {
    HostSummary host = report.summary();
    Set<String> told =
        Stream.concat(host.failures().stream(), host.spentFaults().stream())
            .map(Finding::matter)
            .collect(Collectors.toCollection(HashSet::new));
    return decisions.stream()
        .flatMap(
            decision ->
                decision.findings().stream()
                    .filter(finding -> finding.kind().needsRepair())
                    .map(
                        finding ->
                            new PastFault(
                                finding, seen(finding, decision), outcome(finding, decision))))
        .sorted(
            Comparator.comparing(PastFault::isOver)
                .thenComparing(PastFault::time, Comparator.reverseOrder()))
        .filter(fault -> told.add(fault.finding().matter()))
        .toList();
  }

  private static Instant seen(Finding finding, Decision decision) {
    Evidence rise = finding.evidence();
    return rise == null ? decision.time() : rise.to();
  }

  private PastFault.Outcome outcome(Finding finding, Decision decision) {
    if (attempts.stream()
        .anyMatch(
            attempt -> !attempt.began().isBefore(decision.time()) && proves(attempt, finding))) {
      return PastFault.Outcome.PROVEN;
    }
    if (finding.isState() && !finding.kind().isOfAReading() && isBack(finding, decision.time())) {
      return PastFault.Outcome.CAME_BACK;
    }
    return decision.incident() != null && report.summary().incident() == null
        ? PastFault.Outcome.INCIDENT
        : PastFault.Outcome.UNPROVEN;
  }

  private boolean proves(Attempt attempt, Finding finding) {
    List<PortStatus> tried =
        attempt.verification().tried().stream().map(PortWindow::status).toList();
    return VerificationJudge.judge(attempt).status() == Proof.Status.PASSED
        && tried.stream()
            .map(PortStatus::name)
            .toList()
            .containsAll(PortsToday.of(List.of(finding), tried));
  }

  /** A link that has been down for long is no longer expected, so it has to be seen up as well. */
  private boolean isBack(Finding finding, Instant decided) {
    HostSummary host = report.summary();
    List<PortName> port = PortsToday.of(List.of(finding), report.ports());
    if (Stream.concat(host.findings().stream(), host.spentFaults().stream())
        .anyMatch(
            present ->
                present.kind() == finding.kind()
                    && PortsToday.of(List.of(present), report.ports()).equals(port))) {
      return false;
    }
    Instant sampled = host.sampled();
    if (sampled != null && sampled.isAfter(decided) && !port.isEmpty()) {
      return report.ports().stream()
          .anyMatch(today -> port.contains(today.name()) && today.link().state().isUp());
    }
    Cable cable = finding.cable();
    return cable != null && swept.apply(cable.switchPort()).state().isUp();
  }
}
