package io.bhealth.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What LSF knows about a job.
 *
 * @param status LSF's own word, such as {@code RUN} or {@code DONE}
 * @param hosts the slots on each host of the latest dispatch, in LSF's order; empty while pending
 */
public record LsfJob(
    JobId id,
    String user,
    @Nullable String queue,
    @Nullable String name,
    String status,
    Map<String, Integer> hosts,
    JobFiles files) {

  /** From a listing that names no output files. */
  public LsfJob(
      JobId id,
      String user,
      @Nullable String queue,
      @Nullable String name,
      String status,
      Map<String, Integer> hosts) {
    this(id, user, queue, name, status, hosts, JobFiles.UNKNOWN);
  }

  public boolean isFinished() {
    return status.equals("DONE") || status.equals("EXIT");
  }

  /** Whether it holds its hosts now. */
  public boolean isRunning() {
    return status.equals("RUN") || status.equals("USUSP") || status.equals("SSUSP");
  }
}
