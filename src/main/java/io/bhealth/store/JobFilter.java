package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list; null and empty mean any.
 *
 * @param since only jobs that ran at or after this time
 * @param refused whether refused jobs are wanted, besides any of those verdicts
 * @param host as the host names itself; several are parted by commas
 */
public record JobFilter(
    @Nullable Instant since,
    @Nullable String user,
    @Nullable String host,
    Set<Verdict> verdicts,
    int limit,
    int offset,
    @Internal boolean refused,
    @Internal @Nullable Instant until,
    @Internal @Nullable String queue) {
  public JobFilter(
      @Nullable Instant since,
      @Nullable String user,
      @Nullable String host,
      Set<Verdict> verdicts,
      int limit,
      int offset) {
    this(since, user, host, verdicts, limit, offset, false, null, null);
  }

  /** Of some of the words that lists show. */
  @Internal
  public static JobFilter of(
      @Nullable Instant since,
      @Nullable String user,
      @Nullable String host,
      Collection<Outcome> outcomes,
      int limit,
      int offset) {
    Set<Verdict> verdicts =
        outcomes.stream()
            .filter(outcome -> outcome != Outcome.REFUSED)
            .map(outcome -> Verdict.valueOf(outcome.name()))
            .collect(Collectors.toSet());
    return new JobFilter(
        since, user, host, verdicts, limit, offset, outcomes.contains(Outcome.REFUSED), null, null);
  }

  /** Of those alone that had started by some time, and ran in some queue. */
  @Internal
  public JobFilter narrowed(@Nullable Instant startedBy, @Nullable String inQueue) {
    return new JobFilter(since, user, host, verdicts, limit, offset, refused, startedBy, inQueue);
  }

  /** Another part of the same list. */
  @Internal
  public JobFilter part(int newLimit, int newOffset) {
    return new JobFilter(since, user, host, verdicts, newLimit, newOffset, refused, until, queue);
  }

  /** The verdicts, and a refusal. */
  @Internal
  public enum Outcome {
    DEGRADED,
    ERRORS,
    CONGESTED,
    REFUSED,
    INCOMPLETE,
    IDLE,
    CLEAN
  }

  private List<String> outcomes() {
    return Stream.concat(
            verdicts.stream().map(Labels::of),
            refused ? Stream.of(JobSummary.REFUSED) : Stream.empty())
        .toList();
  }

  /** Conditions on the table of jobs, each with its value. More may be added. */
  Map<String, Object> clauses() {
    Map<String, Object> clauses = new LinkedHashMap<>();
    if (since != null) {
      clauses.put(" AND (end_time >= ? OR running = 1)", since);
    }
    if (until != null) {
      clauses.put(" AND start_time <= ?", until);
    }
    if (user != null) {
      clauses.put(" AND owner = ?", user);
    }
    if (queue != null) {
      clauses.put(" AND queue = ?", queue);
    }
    if (host != null) {
      clauses.put(
          " AND id IN (SELECT job FROM (SELECT job, host FROM run UNION ALL SELECT job, host FROM sampled_run) stay WHERE host IN (?))",
          List.of(host.split(",", -1)));
    }
    if (!outcomes().isEmpty()) {
      clauses.put(" AND outcome IN (?)", outcomes());
    }
    return clauses;
  }
}
