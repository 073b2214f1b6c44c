package io.bhealth.model;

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
  UNMEASURED(Verdict.INCOMPLETE);

  private final Verdict verdict;

  FindingKind(Verdict verdict) {
    this.verdict = verdict;
  }

  public Verdict verdict() {
    return verdict;
  }

  /** Whether this is a state of the link, which stands until it changes, rather than a rise. */
  public boolean isLinkState() {
    return this == LINK_DOWN || this == LINK_DEGRADED;
  }
}
