package io.bhealth.report;

import io.bhealth.closing.Guard;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Unmeasured;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host now.
 *
 * @param links its links in a few words; null, like {@code sampled}, if it has never reported
 * @param findings worst first
 * @param spentFaults link faults with which a person has opened it
 * @param closeReason why bhealth has it closed
 * @param presence whether it is still in the cluster, and expected to report
 * @param incident that which accounts for all its faults
 * @param remarks people's notes, oldest first
 */
public record HostSummary(
    String name,
    @Nullable String links,
    @Nullable Instant sampled,
    List<Finding> findings,
    List<Finding> spentFaults,
    HostStanding standing,
    @Nullable String closeReason,
    @Internal HostIdentity.Presence presence,
    @Internal List<HostNote> remarks,
    @Internal @Nullable Long incident) {
  public HostSummary(
      String name,
      @Nullable String links,
      @Nullable Instant sampled,
      List<Finding> findings,
      List<Finding> spentFaults,
      HostStanding standing,
      @Nullable String closeReason) {
    this(
        name,
        links,
        sampled,
        findings,
        spentFaults,
        standing,
        closeReason,
        HostIdentity.Presence.HERE,
        List.of(),
        null);
  }

  /** In order of need for attention. */
  public enum Health {
    FAIL,
    WARN,
    UNKNOWN,
    OK,
    /** It has no adapter in use, or is not expected to report. */
    UNWATCHED
  }

  /**
   * A host that bhealth has closed is not ok merely because, with no jobs, it has no new errors.
   */
  public Health health() {
    if (findings.isEmpty()) {
      return spentFaults.isEmpty() && !standing.closure().takesRoom() ? Health.OK : Health.WARN;
    }
    if (findings.stream().anyMatch(Finding::isFailure)) {
      return Health.FAIL;
    }
    if (findings.stream().anyMatch(finding -> finding.kind() != FindingKind.UNMEASURED)
        || !spentFaults.isEmpty()
        || standing.closure().takesRoom()) {
      return Health.WARN;
    }
    return presence == HostIdentity.Presence.OUT_OF_SCOPE
            || findings.stream().anyMatch(Unmeasured.NO_PORTS::explains)
        ? Health.UNWATCHED
        : Health.UNKNOWN;
  }

  @Internal
  public List<Finding> failures() {
    return findings.stream().filter(Finding::isFailure).toList();
  }

  /** Whether bhealth would close it, were someone else's closure lifted. */
  public boolean isPending() {
    return standing.guard() == Guard.CLOSED_BY_OTHERS && health() == Health.FAIL;
  }

  public boolean isSilent() {
    return findings.stream().anyMatch(HostSummary::isSilence);
  }

  /** Its standing, its worst finding and whatever else needs saying, in a few words each. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>(standing.notes());
    if (isPending()) {
      notes.add("failure pending");
    }
    List<Finding> faults = findings.stream().filter(finding -> !isSilence(finding)).toList();
    if (!faults.isEmpty()) {
      notes.add(brief(faults));
    }
    if (incident != null) {
      notes.add("part of incident " + incident);
    }
    if (closeReason != null && health() != Health.FAIL) {
      notes.add("closed for " + closeReason);
    }
    if (!spentFaults.isEmpty()) {
      notes.add("opened by a person despite " + brief(spentFaults));
    }
    if (isSilent()) {
      notes.add("silent");
    }
    if (standing.obstacle() != null) {
      notes.add(standing.obstacle());
    }
    if (presence.isGone()) {
      notes.add(Labels.of(presence));
    }
    return notes;
  }

  private static boolean isSilence(Finding finding) {
    return Unmeasured.SILENT.explains(finding);
  }

  /** A finding on a host that is already named, in a few words. */
  @Internal
  public static String brief(Finding finding) {
    return (finding.port() == null ? "" : finding.port().name() + " ") + finding.summaryWithLoad();
  }

  private static String brief(List<Finding> findings) {
    return brief(findings.get(0))
        + (findings.size() > 1 ? " and " + (findings.size() - 1) + " more" : "");
  }
}
