package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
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
    @Internal boolean refused) {
  public JobFilter(
      @Nullable Instant since,
      @Nullable String user,
      @Nullable String host,
      Set<Verdict> verdicts,
      int limit,
      int offset) {
    this(since, user, host, verdicts, limit, offset, false);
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
        since, user, host, verdicts, limit, offset, outcomes.contains(Outcome.REFUSED));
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

  List<String> outcomes() {
    return Stream.concat(
            verdicts.stream().map(Labels::of),
            refused ? Stream.of(JobSummary.REFUSED) : Stream.empty())
        .toList();
  }
}
