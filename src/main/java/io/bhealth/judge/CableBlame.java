package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.CableId;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostChange;
import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Says which of a host's findings are held against the cables themselves, wherever those go. */
@Internal
public final class CableBlame {
  private CableBlame() {}

  /** The changes are the host's since some time, and are asked for only where they decide. */
  public static List<Finding> of(
      List<Finding> findings, Function<Instant, List<HostChange>> changesSince) {
    return findings.stream()
        .filter(finding -> finding.kind().isOfCable() && namesCable(finding))
        .filter(finding -> !mayBeFromHandling(finding, findings))
        .filter(finding -> !spansSwap(finding, changesSince))
        .toList();
  }

  private static boolean namesCable(Finding finding) {
    CableId cable = finding.port() == null ? null : finding.port().cable();
    return cable != null && cable.isUnique();
  }

  /** Pulling a cable warns of a flap, a module's event and a few errors. */
  private static boolean mayBeFromHandling(Finding finding, List<Finding> all) {
    return !finding.isFailure()
        && finding.evidence() != null
        && (finding.isOfEvents()
            || all.stream()
                .anyMatch(
                    other ->
                        Objects.equals(other.port(), finding.port())
                            && (other.kind() == FindingKind.LINK_FLAP
                                || other.kind() == FindingKind.LINK_DOWN)));
  }

  /** A finding names the cable of today, and its errors may be those of the one before. */
  private static boolean spansSwap(
      Finding finding, Function<Instant, List<HostChange>> changesSince) {
    Evidence evidence = finding.evidence();
    return evidence != null
        && changesSince.apply(evidence.from()).stream()
            .anyMatch(
                change ->
                    change.kind() == HostChange.Kind.CABLE_REPLACED
                        && change.time().isAfter(evidence.from())
                        && requireNonNull(finding.port()).name().equals(change.port()));
  }
}
