package io.bhealth.judge;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.PortStatus;
import java.util.List;
import java.util.stream.Stream;

/**
 * A host's findings now, worst first.
 *
 * @param spentFaults link faults that stand, and with which a person has opened the host
 * @param jobs those that were running when the failures arose
 */
public record HostHealth(
    List<PortStatus> ports, List<Finding> findings, List<Finding> spentFaults, List<JobId> jobs) {
  public List<Finding> failures() {
    return findings.stream().filter(Finding::isFailure).toList();
  }

  @Internal
  public HostHealth plus(List<Finding> more) {
    return more.isEmpty()
        ? this
        : new HostHealth(
            ports,
            Stream.concat(findings.stream(), more.stream()).sorted(Finding::worstFirst).toList(),
            spentFaults,
            jobs);
  }
}
