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
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Asks LSF about the jobs that hosts have reported: one {@code bjobs}, and one {@code bhist} for
 * those that it has forgotten, or whose length no hook tells. Getting no answer never ends a job.
 */
final class JobQuestions {
  /** bhist reads the event logs, which is slow. The rest wait for the next turn. */
  private static final int MOST_FROM_HISTORY = 2_000;

  /** Closing gets its turn at the store between so many. */
  private static final int JOBS_AT_A_TIME = 2_000;

  /** For more than this, {@code bjobs} lists the whole cluster's. */
  private static final int MOST_BETWEEN_TIMES = 2_000;

  /** Until LSF has named a job's hosts, nobody can be told that it met no fault. */
  private static final Duration SOON = Duration.ofSeconds(3);

  /** LSF finishes a job before its post-exec has run. */
  private static final Duration POST_EXEC = Duration.ofSeconds(50);

  private final Lsf lsf;
  private final Store store;
  private final Clock clock;
  private final Duration interval;
  private final Timer all;
  private final Timer news;

  /** The new jobs that {@code bjobs} did not know. They wait for the next turn of all. */
  private final Set<Long> tried = new HashSet<>();

  private boolean answering = true;

  JobQuestions(Lsf lsf, Store store, Duration interval, Clock clock) {
    this.lsf = lsf;
    this.store = store;
    this.clock = clock;
    this.interval = interval;
    this.all = new Timer(clock);
    this.news = new Timer(clock);
  }

  /** About all open jobs at the interval, and between times about new ones. */
  boolean isDue() {
    return all.hasRun(interval) || (answering && news.hasRun(SOON) && !newJobs().isEmpty());
  }

  /** If it is {@code patient}, it gives a post-exec time before it reads the event logs. */
  void ask(boolean patient) throws LsfException {
    boolean ofAll = !patient || all.hasRun(interval);
    answering = false;
    try {
      if (ofAll) {
        askAboutAll(patient);
      } else {
        List<JobRow> fresh = newJobs();
        Instant asked = clock.instant();
        record(fresh, lsf.jobs(ids(fresh)), asked).forEach(job -> tried.add(job.key()));
      }
      answering = true;
    } finally {
      news.restart();
      if (ofAll) {
        all.restart();
      }
    }
  }

  private List<JobRow> newJobs() {
    return store.readAside(tables -> tables.jobs().unasked()).stream()
        .filter(job -> !tried.contains(job.key()))
        .limit(MOST_BETWEEN_TIMES)
        .toList();
  }

  private void askAboutAll(boolean patient) throws LsfException {
    tried.clear();
    List<JobRow> open = store.readAside(tables -> tables.jobs().inQuestion());
    Instant asked = clock.instant();
    List<JobRow> forgotten =
        open.isEmpty()
            ? List.of()
            : record(open, lsf.jobs(ids(open)), asked).stream().limit(MOST_FROM_HISTORY).toList();
    List<JobRow> untimed =
        store
            .write(tables -> tables.jobs().untimed(patient ? asked.minus(POST_EXEC) : asked))
            .stream()
            .limit(MOST_FROM_HISTORY)
            .toList();
    if (forgotten.isEmpty() && untimed.isEmpty()) {
      return;
    }
    List<LsfJob> past =
        lsf.pastJobs(ids(Stream.concat(forgotten.stream(), untimed.stream()).toList()));
    List<JobRow> unknown = record(forgotten, past, asked);
    Map<JobId, LsfJob> byId = new HashMap<>();
    past.forEach(job -> byId.put(job.id(), job));
    store.update(
        tables -> {
          unknown.forEach(tables.jobs()::noAnswer);
          for (JobRow job : untimed) {
            LsfJob told = byId.get(job.id());
            boolean same =
                told != null && job.lsf() != null && told.user().equals(job.lsf().user());
            tables.jobs().time(job, same ? requireNonNull(told).length() : null);
          }
        });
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
                  job -> {
                    LsfJob answer = requireNonNull(byId.get(job.id()));
                    tables.jobs().answer(ReusedIds.settle(tables, job, answer), answer, asked);
                  }));
    }
    return requireNonNull(known.get(false));
  }

  private static Set<Long> ids(List<JobRow> jobs) {
    return jobs.stream().map(job -> job.id().id()).collect(Collectors.toSet());
  }
}
