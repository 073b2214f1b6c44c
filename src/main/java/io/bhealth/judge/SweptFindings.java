package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Bearing;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a job's findings from sweeps have in common, at its hosts' cables and on its routes. */
final class SweptFindings {
  private SweptFindings() {}

  /** A link's state and its congestion recur in every step, and are told once, at their worst. */
  static List<Finding> worstOfEach(List<Finding> findings) {
    record Sort(@Nullable FabricEnd end, FindingKind kind, @Nullable String counter) {}
    Map<Sort, Finding> worst = new LinkedHashMap<>();
    for (Finding finding : findings) {
      Cable cable = requireNonNull(finding.cable());
      // Both ends count the same flap.
      if (finding.kind() == FindingKind.LINK_FLAP && cable.farSwitch() != null) {
        cable = SwitchPath.link(cable.switchPort(), cable.farSwitch());
      }
      worst.merge(
          new Sort(
              cable.switchPort().end(),
              finding.kind(),
              finding.evidence() == null ? null : finding.evidence().counter()),
          finding,
          (first, next) -> Finding.worstFirst(next, first) < 0 ? next : first);
    }
    return List.copyOf(worst.values());
  }

  /** Says how well sweeps place the finding in time. */
  static Finding timed(Finding finding, Span job) {
    Evidence evidence = finding.evidence();
    if (evidence == null) {
      return finding.bearing(Bearing.DIRECT, "seen by a sweep");
    }
    return job.contains(evidence.from()) && job.contains(evidence.to())
        ? finding.bearing(Bearing.DIRECT, "counted between sweeps during the job")
        : finding.bearing(Bearing.UNSURE, "counted between sweeps, so not surely during the job");
  }
}
