package io.bhealth.judge;

import io.bhealth.model.Bearing;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.OtherCause;
import io.bhealth.model.Weight;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a host may have given a job's other ranks no answer, by the findings and causes of that run.
 * The silence proves nothing by itself: a rank that died or hung is as silent as a dead link.
 *
 * @param finding the fault, or the gap in measurement, that the reason rests on
 * @param cause what else befell the host
 */
@Internal
public record Silence(Reason reason, @Nullable Finding finding, @Nullable OtherCause cause) {

  /** The first that applies. */
  public enum Reason {
    /** Both a fault and a cause, and neither is surer than the other. */
    EITHER,
    /** A link that the job used died there, or its adapter failed. */
    NETWORK,
    NOT_NETWORK,
    /** The same as {@link #NETWORK}, on every host that complains of this one. */
    NETWORK_AT_RANKS,
    /** The cause may be another job's, or came long before the end. */
    POSSIBLY_NOT_NETWORK,
    /** Some lesser fault of its hardware, or one that may not have touched the job. */
    POSSIBLY_NETWORK,
    NOT_MEASURED,
    NOTHING_SEEN
  }

  /** The askers are the hosts whose ranks got no answer; none unless all are known. */
  public static Silence of(Dispatch dispatch, String host, Collection<String> askers) {
    HostRun run = runOn(dispatch, host).orElse(null);
    Finding dead = deadLink(dispatch, host).orElse(null);
    OtherCause killer = run == null ? null : killer(dispatch, run).orElse(null);
    if (dead != null) {
      return new Silence(killer == null ? Reason.NETWORK : Reason.EITHER, dead, killer);
    }
    if (killer != null) {
      return new Silence(Reason.NOT_NETWORK, null, killer);
    }
    if (!askers.isEmpty()
        && askers.stream().allMatch(asker -> deadLink(dispatch, asker).isPresent())) {
      return new Silence(
          Reason.NETWORK_AT_RANKS,
          deadLink(dispatch, askers.iterator().next()).orElseThrow(),
          null);
    }
    Finding fault =
        findingsOn(dispatch, host)
            .filter(one -> one.weight().isFault() && one.kind().area() == FindingKind.Area.HARDWARE)
            .findFirst()
            .orElse(null);
    OtherCause cause =
        run == null ? null : causes(run).reduce((earlier, later) -> later).orElse(null);
    if (cause != null) {
      return new Silence(fault == null ? Reason.POSSIBLY_NOT_NETWORK : Reason.EITHER, fault, cause);
    }
    if (fault != null) {
      return new Silence(Reason.POSSIBLY_NETWORK, fault, null);
    }
    Finding gap =
        findingsOn(dispatch, host)
            .filter(one -> one.weight() == Weight.UNKNOWN)
            .findFirst()
            .orElse(null);
    return run == null || gap != null || !run.events(Catalogue.KERNEL_LOG_GAP).isEmpty()
        ? new Silence(Reason.NOT_MEASURED, gap, null)
        : new Silence(Reason.NOTHING_SEEN, null, null);
  }

  /** Not of a host that sent no record: to its switch, one that is switched off looks the same. */
  private static Optional<Finding> deadLink(Dispatch dispatch, String host) {
    return findingsOn(dispatch, host)
        .filter(one -> one.bearing() == Bearing.DIRECT || one.bearing() == Bearing.DECISIVE)
        .filter(
            one ->
                runOn(dispatch, host)
                    .filter(
                        run ->
                            one.kind() == FindingKind.ADAPTER_FAULT
                                || Weighing.droppedLately(one, run))
                    .isPresent())
        .findFirst();
  }

  private static Optional<OtherCause> killer(Dispatch dispatch, HostRun run) {
    return causes(run)
        .filter(
            cause ->
                cause.kind() == OtherCause.Kind.REBOOT
                    ? run.surelyRebooted()
                    : Weighing.isTheJobs(cause, run) && dispatch.isNearTheEnd(cause))
        .findFirst();
  }

  /** Oldest first. */
  private static Stream<OtherCause> causes(HostRun run) {
    return run.otherCauses().stream()
        .filter(cause -> cause.endsProcesses() || cause.kind() == OtherCause.Kind.REBOOT)
        .sorted(Comparator.comparing(OtherCause::time));
  }

  private static Stream<Finding> findingsOn(Dispatch dispatch, String host) {
    return dispatch.findings().stream().filter(finding -> host.equals(finding.host()));
  }

  private static Optional<HostRun> runOn(Dispatch dispatch, String host) {
    return dispatch.runs().stream().filter(run -> run.host().equals(host)).findFirst();
  }
}
