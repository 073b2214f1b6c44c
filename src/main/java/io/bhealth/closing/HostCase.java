package io.bhealth.closing;

import io.bhealth.model.Finding;
import io.bhealth.model.IncidentPart;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfHost;
import io.bhealth.model.OpenRequest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host put up for a decision.
 *
 * @param failures worst first
 * @param jobs those that were running when the failures arose
 * @param linksGoodFor how long its samples have shown every link as expected
 * @param verifiedFor the length of the verification that vouches for it now, if one does
 */
public record HostCase(
    String host,
    LsfHost lsf,
    Standing standing,
    List<Finding> failures,
    List<JobId> jobs,
    boolean exempt,
    Duration linksGoodFor,
    @Nullable Duration verifiedFor,
    @Internal @Nullable IncidentPart part,
    @Internal boolean namesake,
    @Internal @Nullable OpenRequest request) {
  /** Of a host that we have closed for what another machine reported under its name. */
  @Internal
  public static HostCase closedForANamesake(String host, LsfHost lsf, Standing standing) {
    return new HostCase(
        host, lsf, standing, List.of(), List.of(), false, Duration.ZERO, null, null, true, null);
  }

  /** Of a host whose evidence cannot be judged now. A person's opening needs none. */
  @Internal
  public static HostCase askedToOpen(LsfHost lsf, Standing standing, OpenRequest request) {
    return new HostCase(
        request.host(),
        lsf,
        standing,
        List.of(),
        List.of(),
        false,
        Duration.ZERO,
        null,
        null,
        false,
        request);
  }

  /** Of a host that is in no incident. */
  public HostCase(
      String host,
      LsfHost lsf,
      Standing standing,
      List<Finding> failures,
      List<JobId> jobs,
      boolean exempt,
      Duration linksGoodFor,
      @Nullable Duration verifiedFor) {
    this(host, lsf, standing, failures, jobs, exempt, linksGoodFor, verifiedFor, null, false, null);
  }

  boolean isAt(IncidentPart.Stage stage) {
    return part != null && part.stage() == stage;
  }

  @Nullable Long incident() {
    return part == null ? null : part.incident();
  }

  /** Whether it is to be closed, as far as the mode and the cap allow. */
  boolean callsForClosing() {
    return !failures.isEmpty() && Guard.of(standing.closure(), lsf.isOpen(), exempt) == Guard.NONE;
  }

  /** Whether nothing but its links is behind its closure, hold or would-close. */
  @Internal
  public boolean wasDecidedOnForItsIncident() {
    return standing.closure() == Closure.OURS
        ? standing.linkDownOnly()
        : standing.episode() != null;
  }

  /** Whether it is ours to keep closed for a fault that no incident accounts for. */
  @Internal
  public boolean failsAlone() {
    return standing.closure() == Closure.OURS && hasOwnFault();
  }

  @Internal
  public boolean hasOwnFault() {
    return !failures.isEmpty() && part == null;
  }
}
