package io.bhealth.store;

import io.bhealth.judge.Dispatch;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Verdict;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job's latest dispatch as lists show it.
 *
 * @param headline its worst finding in a few words
 */
public record JobSummary(
    JobId id,
    @Nullable String user,
    @Nullable String queue,
    @Nullable String name,
    @Nullable String status,
    Verdict verdict,
    boolean running,
    Instant start,
    Instant end,
    int hostCount,
    @Nullable String headline) {

  public static JobSummary of(Dispatch dispatch) {
    LsfJob lsf = dispatch.lsf();
    return new JobSummary(
        dispatch.id(),
        lsf == null ? null : lsf.user(),
        lsf == null ? null : lsf.queue(),
        lsf == null ? null : lsf.name(),
        lsf == null ? null : lsf.status(),
        dispatch.verdict(),
        dispatch.isRunning(),
        dispatch.start(),
        dispatch.end(),
        dispatch.hostCount(),
        dispatch.findings().stream().findFirst().map(JobSummaries::headline).orElse(null));
  }
}
