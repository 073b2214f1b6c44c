package io.bhealth.judge;

import io.bhealth.model.Bearing;
import io.bhealth.model.Counter;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.OtherCause;
import io.bhealth.model.PortId;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Weight;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what each fault has to do with the job. One on a port that carried nothing is the host's
 * alone, unless the link was down and the job may have wanted it. Traffic that may all be other
 * jobs' leaves that open. A dropped link is decisive if the job failed and a connection was given
 * up.
 */
final class Weighing {
  /** A job that loses a peer may hang until some watchdog ends it. */
  static final Duration TIME_TO_FAIL = Duration.ofMinutes(45);

  private static final Duration RIGHT_AFTER = Duration.ofMinutes(3);

  private static final Duration CLOCKS_DIFFER = Duration.ofSeconds(15);

  /** A run is measured until its post-exec, which comes up to about this long after its end. */
  private static final Duration POST_EXEC_FOLLOWS = Duration.ofSeconds(5);

  /** These are listed under one port for all of its adapter. */
  private static final Set<FindingKind> OF_AN_ADAPTER =
      Set.of(
          FindingKind.PCIE_DEGRADED,
          FindingKind.PCIE_ERRORS,
          FindingKind.ADAPTER_HOT,
          FindingKind.ADAPTER_WARNING);

  private final List<HostRun> runs;
  private final List<OtherCause> killers;
  private final boolean rebooted;
  private final RailUse use;
  private final @Nullable String status;
  private final Map<String, HostRun> byHost = new HashMap<>();

  /** The status is LSF's, if it is known. */
  Weighing(List<HostRun> runs, int hostCount, @Nullable String status) {
    this.runs = runs;
    this.use = new RailUse(runs, hostCount, status);
    this.status = status;
    this.rebooted = runs.stream().anyMatch(HostRun::surelyRebooted);
    this.killers = runs.stream().flatMap(Weighing::killersOn).toList();
    runs.forEach(run -> byHost.put(run.host(), run));
  }

  Finding weigh(Finding finding) {
    if (!finding.weight().isFault()) {
      return finding;
    }
    if (finding.kind() == FindingKind.TRANSPORT_ERRORS && rebooted) {
      return finding.bearing(Bearing.EXPLAINED, "a peer went down, which accounts for it");
    }
    Optional<OtherCause> killer =
        finding.kind() == FindingKind.TRANSPORT_ERRORS ? killerBefore(finding) : Optional.empty();
    if (killer.isPresent()) {
      return finding.bearing(
          Bearing.EXPLAINED,
          "a rank that died gives no answer, and "
              + killer.get().host()
              + " "
              + killer.get().what());
    }
    HostRun run = byHost.get(finding.host());
    PortId at = finding.port();
    if (run == null || at == null) {
      return use.sentNothing()
          ? finding.bearing(Bearing.UNUSED_PORT, "the job sent nothing")
          : finding;
    }
    PortWindow port =
        run.ports().stream().filter(one -> one.name().equals(at.name())).findFirst().orElse(null);
    if (port == null) {
      return finding;
    }
    if (!RailUse.moved(run, port)
        && !(OF_AN_ADAPTER.contains(finding.kind()) && RailUse.adapterMoved(run, port))) {
      return port.status().link().state().isDown() || finding.kind() == FindingKind.ADAPTER_FAULT
          ? use.weighUnusable(finding, run, port, hasAnotherCause())
          : RailUse.unused(finding);
    }
    if (cameAsItEndedWell(finding, run)) {
      return finding.bearing(
          Bearing.UNSURE, "it was logged as the job ended, so not surely during it");
    }
    if (!run.ownsItsTraffic() && !use.showsThatItUsed(run, port)) {
      return finding.bearing(Bearing.UNSURE, "the traffic there may all have been other jobs'");
    }
    return (droppedLately(finding, run)
                || (finding.kind() == FindingKind.ADAPTER_FAULT && !hasAnotherCause()))
            && !mayLieOutside(finding)
            && finding.weight() != Weight.YES
            && "EXIT".equals(status)
        ? givenUpOn(finding.evidence())
            .map(
                host ->
                    finding.bearing(
                        Bearing.DECISIVE, "retries ran out on " + host + ", and the job failed"))
            .orElse(finding)
        : finding;
  }

  /** On a shared host it may be another job's, unless this one ended right after it. */
  static boolean isTheJobs(OtherCause cause, HostRun run) {
    return !cause.shared()
        || (run.state() == HostRun.State.ENDED
            && cause.time().plus(RIGHT_AFTER).isAfter(run.end()));
  }

  /** What may have killed a rank right before its peers began to count timeouts. */
  private Optional<OtherCause> killerBefore(Finding timeouts) {
    Evidence rise = timeouts.evidence();
    if (rise == null || "DONE".equals(status)) {
      return Optional.empty();
    }
    return killers.stream()
        .filter(
            cause ->
                cause.time().minus(CLOCKS_DIFFER).isBefore(rise.to())
                    && cause.time().plus(RIGHT_AFTER).isAfter(rise.from())
                    && cause.time().plus(TIME_TO_FAIL).isAfter(rise.to()))
        .findFirst();
  }

  private static Stream<OtherCause> killersOn(HostRun run) {
    return run.otherCauses().stream()
        .filter(OtherCause::endsProcesses)
        .filter(cause -> isTheJobs(cause, run));
  }

  private boolean cameAsItEndedWell(Finding finding, HostRun run) {
    Evidence logged = finding.evidence();
    return finding.kind() == FindingKind.ADAPTER_FAULT
        && "DONE".equals(status)
        && logged != null
        && logged.from().plus(POST_EXEC_FOLLOWS).isAfter(run.end());
  }

  private boolean hasAnotherCause() {
    return rebooted || !killers.isEmpty();
  }

  /** Retries that ran out before a fault began are not its doing. */
  private Optional<String> givenUpOn(@Nullable Evidence fault) {
    return runs.stream()
        .filter(RailUse::retried)
        .filter(run -> fault == null || !gaveUpBefore(run, fault.from().minus(RIGHT_AFTER)))
        .map(HostRun::host)
        .findFirst();
  }

  private static boolean gaveUpBefore(HostRun run, Instant time) {
    return run.tallies().stream()
        .filter(tally -> RailUse.GIVEN_UP.contains(tally.counter()))
        .map(tally -> tally.to().time())
        .max(Comparator.naturalOrder())
        .filter(time::isAfter)
        .isPresent();
  }

  /** A link that is still down, or that dropped shortly before the job's end. */
  static boolean droppedLately(Finding finding, HostRun run) {
    Evidence rise = finding.evidence();
    return finding.kind() == FindingKind.LINK_DOWN
        || (finding.kind() == FindingKind.LINK_FLAP
            && rise != null
            && rise.to().plus(TIME_TO_FAIL).isAfter(run.end()));
  }

  /**
   * Whether a drop may lie outside the job, though retries ran out. A killed rank or a reboot
   * accounts for those. And minutes lie between two runs of ethtool, of which the job may have had
   * only seconds.
   */
  private boolean mayLieOutside(Finding finding) {
    Evidence rise = finding.evidence();
    return finding.bearing() == Bearing.UNSURE
        && (hasAnotherCause() || (rise != null && Counter.isPeriodic(rise.counter())));
  }
}
