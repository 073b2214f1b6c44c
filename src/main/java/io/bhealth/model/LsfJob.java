package io.bhealth.model;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What LSF knows about a job.
 *
 * @param status LSF's own word, such as {@code RUN} or {@code DONE}
 * @param hosts the slots on each host of the latest dispatch, in LSF's order; empty while pending
 * @param length from its latest dispatch to its end, which needs no time zone; only {@code bhist}
 *     tells
 */
public record LsfJob(
    JobId id,
    String user,
    @Nullable String queue,
    @Nullable String name,
    String status,
    Map<String, Integer> hosts,
    JobFiles files,
    @Internal @Nullable Duration length) {
  /** From a listing that gives no times. */
  public LsfJob(
      JobId id,
      String user,
      @Nullable String queue,
      @Nullable String name,
      String status,
      Map<String, Integer> hosts,
      JobFiles files) {
    this(id, user, queue, name, status, hosts, files, null);
  }

  @Internal
  public LsfJob withLength(@Nullable Duration newLength) {
    return new LsfJob(id, user, queue, name, status, hosts, files, newLength);
  }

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

  /** Whether it has given its hosts back, for good or to wait again. */
  @Internal
  public boolean isOver() {
    return isFinished() || status.equals("PEND") || status.equals("PSUSP");
  }

  /**
   * Whether a later answer is about another try. Even a job that is resized keeps its first host.
   */
  @Internal
  public boolean wasRequeuedBy(LsfJob later) {
    if (hosts.isEmpty() || later.hosts.isEmpty()) {
      return !hosts.isEmpty() && later.isOver();
    }
    return (isFinished() && !later.isFinished()) || !firstHost().equals(later.firstHost());
  }

  private String firstHost() {
    return hosts.keySet().iterator().next();
  }

  /** Whether it holds its hosts now. */
  public boolean isRunning() {
    return status.equals("RUN") || status.equals("USUSP") || status.equals("SSUSP");
  }
}
