package io.bhealth.report;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Finding;
import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.JobSummary;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A finding on a cable, and whom it concerns.
 *
 * @param since when sweeps first saw the link down or slow; null for any other finding
 * @param hosts the cable's host, or those behind a link between switches
 * @param jobs those that met this fault, latest first
 * @param moreJobs whether earlier ones may have been left out
 */
@Internal
public record BadLink(
    Finding finding,
    @Nullable Instant since,
    List<String> hosts,
    List<JobSummary> jobs,
    boolean moreJobs,
    List<HostNote> notes) {

  public Cable cable() {
    return requireNonNull(finding.cable());
  }

  /**
   * The bad links among some findings: the worst finding of each cable that needs a repair, worst
   * first. Whatever counts or names bad links does it by this.
   */
  public static List<Finding> among(List<Finding> findings) {
    Map<FabricEnd, Finding> worst = new LinkedHashMap<>();
    findings.stream()
        .filter(finding -> finding.cable() != null && finding.kind().needsRepair())
        .sorted(Finding::worstFirst)
        .forEachOrdered(
            finding -> worst.putIfAbsent(requireNonNull(finding.cable()).identity(), finding));
    return List.copyOf(worst.values());
  }

  static boolean endsAt(Cable cable, FabricEnd end) {
    SwitchPort far = cable.farSwitch();
    return cable.switchPort().end().equals(end) || (far != null && far.end().equals(end));
  }
}
