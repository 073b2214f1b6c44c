package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.PortId;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.fabric.CableStep;
import java.util.ArrayList;
import java.util.List;

/**
 * Judges the switch end of a host's cables during one run. From there a reboot looks like a fault,
 * so a step in which the link went down counts only if the host saw it drop during the run. What
 * the host reports of the link itself is not told again, and the two ends are never added.
 */
final class RunCableJudge {
  private final CableJudge cables;

  RunCableJudge(Limits limits) {
    this.cables = new CableJudge(limits);
  }

  /** {@code own} are the run's findings from the host's end. */
  List<Finding> judge(HostRun run, List<CableStep> hostsSteps, List<Finding> own) {
    if (hostsSteps.isEmpty() || run.window() == null) {
      return List.of();
    }
    Span span = Span.of(List.of(run));
    List<CableStep> steps =
        hostsSteps.stream()
            .filter(step -> span.overlaps(step.from(), step.to()))
            .filter(step -> !step.wentDown() || sawItDrop(run, step))
            .toList();
    List<Finding> findings = new ArrayList<>(cables.rises(steps, time -> true));
    for (CableStep step : steps) {
      findings.addAll(cables.congestion(step));
      if (span.contains(step.to())) {
        findings.addAll(cables.link(step));
      }
    }
    List<PortStatus> ports = run.ports().stream().map(PortWindow::status).toList();
    return SweptFindings.worstOfEach(findings).stream()
        .map(finding -> PortStatus.temper(finding, ports))
        .filter(finding -> own.stream().noneMatch(other -> repeats(finding, other)))
        .map(finding -> SweptFindings.timed(finding, span))
        .toList();
  }

  private static boolean sawItDrop(HostRun run, CableStep step) {
    PortId cabled = requireNonNull(step.host()).port();
    return run.ports().stream()
        .filter(port -> cabled == null || cabled.name().equals(port.name()))
        .anyMatch(
            port -> port.deltas().getOrDefault(Counter.LINK_DOWNED, Delta.UNKNOWN).amount() > 0);
  }

  private static boolean repeats(Finding swept, Finding own) {
    return swept.kind() == own.kind()
        && (swept.kind().isLinkState() || swept.kind() == FindingKind.LINK_FLAP)
        && (swept.port() == null
            || own.port() == null
            || swept.port().name().equals(own.port().name()));
  }
}
