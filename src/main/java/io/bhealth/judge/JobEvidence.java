package io.bhealth.judge;

import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored about one job, which may have been dispatched several times.
 *
 * @param lsf null for a job that LSF has not been asked about, or never knew
 * @param runs without those set aside
 * @param setAside how many runs were opened by someone who does not own the job
 */
public record JobEvidence(
    JobId id,
    @Nullable LsfJob lsf,
    List<HostRun> runs,
    int setAside,
    FabricEvidence fabric,
    List<PortNotices> notices,
    @Internal Naming naming) {
  public JobEvidence(
      JobId id,
      @Nullable LsfJob lsf,
      List<HostRun> runs,
      int setAside,
      FabricEvidence fabric,
      List<PortNotices> notices) {
    this(id, lsf, runs, setAside, fabric, notices, Naming.NONE);
  }
}
