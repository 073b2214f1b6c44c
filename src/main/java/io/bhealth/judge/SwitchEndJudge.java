package io.bhealth.judge;

import io.bhealth.model.Finding;
import io.bhealth.model.Limits;
import io.bhealth.model.fabric.CableStep;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Judges a host by the switch end of its cables, which alone sees damage to what the host sends.
 *
 * <p>From there a reboot looks like a fault. So a step in which the link went down counts only once
 * the host's own records show that it stayed up throughout, and a link that is down fails only when
 * it has been for ten minutes, and the host has not come back since the sweep. On the state of a
 * link, the newer of the two views holds.
 */
final class SwitchEndJudge {
  private static final Duration LONGEST_REBOOT = Duration.ofMinutes(10);

  private final CableJudge cables;

  SwitchEndJudge(Limits limits) {
    this.cables = new CableJudge(limits);
  }

  /** The counters' findings. Only rises after {@code oldest} can make one. */
  List<Finding> rises(HostEvidence host, Instant oldest) {
    Instant spent = host.spent().time();
    List<CableStep> steps =
        host.switchEnd().steps().stream()
            .filter(step -> !host.shared().excuses(step))
            .filter(step -> !(step.wentDown() || beganDown(host, step)) || stayedUp(host, step))
            .filter(
                step ->
                    spent == null
                        || step.from()
                            .plus(Duration.between(step.from(), step.to()).dividedBy(2))
                            .isAfter(spent))
            .toList();
    return cables.rises(steps, time -> time.isAfter(oldest));
  }

  /**
   * The last sweep's steps that speak for a link: it is young, and the host has said nothing since.
   */
  List<CableStep> current(HostEvidence host, Instant oldest) {
    return host.switchEnd().steps().stream()
        .filter(
            step ->
                step.to().equals(host.switchEnd().lastSweep())
                    && step.to().isAfter(oldest)
                    && step.to().isAfter(host.heard()))
        .toList();
  }

  List<Finding> link(HostEvidence host, CableStep step) {
    boolean settled =
        step.link().state().isDown()
            ? !step.linkSince().plus(LONGEST_REBOOT).isAfter(step.to())
                && !host.switchEnd().bootKnownBy().isAfter(step.to())
            : !step.wentDown() || stayedUp(host, step);
    return cables.link(step).stream()
        .map(finding -> settled ? finding : finding.asWarning("the host may be rebooting"))
        .toList();
  }

  /** A reboot that spans a sweep leaves the errors of the link's training in the next step. */
  private static boolean beganDown(HostEvidence host, CableStep step) {
    return host.switchEnd().steps().stream()
        .anyMatch(
            before ->
                before.to().equals(step.from())
                    && before.cable().switchPort().end().equals(step.cable().switchPort().end())
                    && before.link().state().isDown());
  }

  private static boolean stayedUp(HostEvidence host, CableStep step) {
    return SwitchEnd.stayedUp(step, host.switchEnd().bootKnownBy(), host.heard());
  }
}
