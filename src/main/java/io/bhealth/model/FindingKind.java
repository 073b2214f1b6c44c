package io.bhealth.model;

import java.util.List;
import java.util.stream.Stream;

/** What a finding is about, and the verdict that it gives a job. */
public enum FindingKind {
  LINK_DOWN(Verdict.DEGRADED),
  LINK_DEGRADED(Verdict.DEGRADED),
  PCIE_DEGRADED(Verdict.DEGRADED),
  LINK_FLAP(Verdict.DEGRADED),
  PHYSICAL_ERRORS(Verdict.ERRORS),
  UPSTREAM_ERRORS(Verdict.ERRORS),
  TRANSPORT_ERRORS(Verdict.ERRORS),
  CONGESTION(Verdict.CONGESTED),
  UNMEASURED(Verdict.INCOMPLETE),
  /** From the audit of a dump. It is about the fabric, and never a job's or a host's finding. */
  CONGESTION_SETTINGS(Verdict.CLEAN),
  /** One of ibdiagnet's own messages that no other kind fits. */
  DIAGNOSTIC(Verdict.CLEAN);

  private final Verdict verdict;

  FindingKind(Verdict verdict) {
    this.verdict = verdict;
  }

  public Verdict verdict() {
    return verdict;
  }

  /** The kinds that a host or a job can have. */
  public static List<FindingKind> ofHosts() {
    return Stream.of(values()).filter(kind -> kind.verdict != Verdict.CLEAN).toList();
  }

  /** Whether this is a state of the link, which stands until it changes, rather than a rise. */
  public boolean isLinkState() {
    return this == LINK_DOWN || this == LINK_DEGRADED;
  }
}
