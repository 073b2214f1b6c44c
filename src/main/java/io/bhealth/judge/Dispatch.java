package io.bhealth.judge;

import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One dispatch of a job, judged.
 *
 * @param runs one for each host that sent a record, in order of name
 * @param missingHosts those that LSF names and that sent none
 * @param findings worst first
 */
public record Dispatch(
    JobId id,
    @Nullable LsfJob lsf,
    Verdict verdict,
    List<Finding> findings,
    List<HostRun> runs,
    List<String> missingHosts) {

  public Instant start() {
    return runs.stream().map(HostRun::start).min(Comparator.naturalOrder()).orElseThrow();
  }

  /** The last time that any host measured. */
  public Instant end() {
    return runs.stream().map(HostRun::end).max(Comparator.naturalOrder()).orElseThrow();
  }

  public boolean isRunning() {
    return runs.stream().anyMatch(run -> run.state() == HostRun.State.RUNNING);
  }

  public int hostCount() {
    return runs.size() + missingHosts.size();
  }
}
