package io.bhealth.report;

import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.HostChange;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkChange;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.store.JobSummaries;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One host, and its history since some time. Lists are oldest first.
 *
 * @param rises of error counters, with their times on the host's newest clock
 * @param jobs the findings on this host in jobs, and its refusals
 * @param caveats why what it says of LSF may be out of date
 * @param closed null unless bhealth has it closed
 */
public record HostReport(
    HostSummary summary,
    List<PortStatus> ports,
    Instant since,
    List<Rise> rises,
    List<LinkChange> linkChanges,
    List<Decision> decisions,
    Repairs repairs,
    List<JobSummaries.Touch> jobs,
    Cabling cabling,
    @Internal List<HostChange> changes,
    @Internal List<String> caveats,
    @Internal HostSources sources,
    @Internal @Nullable ClosedHost closed) {
  /** Of a host to which nothing was done. */
  public HostReport(
      HostSummary summary,
      List<PortStatus> ports,
      Instant since,
      List<Rise> rises,
      List<LinkChange> linkChanges,
      List<Decision> decisions,
      Repairs repairs,
      List<JobSummaries.Touch> jobs,
      Cabling cabling) {
    this(
        summary,
        ports,
        since,
        rises,
        linkChanges,
        decisions,
        repairs,
        jobs,
        cabling,
        List.of(),
        List.of(),
        HostSources.NONE,
        null);
  }

  /** What it was closed for, where that is no longer among its failures. */
  @Internal
  public List<Finding> pastCause() {
    return closed == null ? List.of() : Finding.beyond(closed.cause(), summary.failures());
  }

  @Internal
  public List<Advice> advice() {
    return Advice.on(
        summary,
        Stream.of(summary.failures(), pastCause(), summary.findings(), summary.spentFaults())
            .flatMap(List::stream)
            .toList());
  }
}
