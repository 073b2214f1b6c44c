package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Batches;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.store.JobRow;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Asks LSF about the jobs that hosts have reported: one {@code bjobs}, and one {@code bhist} for
 * those that it has forgotten. Getting no answer never ends a job.
 */
final class JobQuestions {
  /** bhist reads the event logs, which is slow. The rest wait for the next turn. */
  private static final int MOST_FROM_HISTORY = 2_000;

  /** Closing gets its turn at the store between so many. */
  private static final int JOBS_AT_A_TIME = 2_000;

  private final Lsf lsf;
  private final Store store;
  private final Clock clock;

  JobQuestions(Lsf lsf, Store store, Clock clock) {
    this.lsf = lsf;
    this.store = store;
    this.clock = clock;
  }

  void ask() throws LsfException {
    List<JobRow> open = store.readAside(tables -> tables.jobs().inQuestion());
    if (open.isEmpty()) {
      return;
    }
    Instant asked = clock.instant();
    List<JobRow> forgotten =
        record(open, lsf.jobs(ids(open)), asked).stream().limit(MOST_FROM_HISTORY).toList();
    if (!forgotten.isEmpty()) {
      List<JobRow> unknown = record(forgotten, lsf.pastJobs(ids(forgotten)), asked);
      store.update(tables -> unknown.forEach(tables.jobs()::noAnswer));
    }
  }

  /** Stores the answers, and returns the jobs that got none. */
  private List<JobRow> record(List<JobRow> jobs, List<LsfJob> answers, Instant asked) {
    Map<JobId, LsfJob> byId = new HashMap<>();
    answers.forEach(answer -> byId.put(answer.id(), answer));
    Map<Boolean, List<JobRow>> known =
        jobs.stream().collect(Collectors.partitioningBy(job -> byId.containsKey(job.id())));
    for (List<JobRow> some : Batches.of(requireNonNull(known.get(true)), JOBS_AT_A_TIME)) {
      store.update(
          tables ->
              some.forEach(
                  job -> tables.jobs().answer(job, requireNonNull(byId.get(job.id())), asked)));
    }
    return requireNonNull(known.get(false));
  }

  private static Set<Long> ids(List<JobRow> jobs) {
    return jobs.stream().map(job -> job.id().id()).collect(Collectors.toSet());
  }
}
