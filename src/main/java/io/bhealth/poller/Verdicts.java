package io.bhealth.poller;

import io.bhealth.evaluator.JobFindings;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Unmeasured;
import io.bhealth.store.Facts;
import io.bhealth.store.JobLoader;
import io.bhealth.store.JobRow;
import io.bhealth.store.Judgements;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the jobs' stored findings up to date with the evidence. */
public final class Verdicts {
  private static final Logger LOG = LoggerFactory.getLogger(Verdicts.class);

  /** About so many runs are in memory at once, and stored in one transaction. */
  static final int RUNS_AT_A_TIME = 1_000;

  private record Judged(
      Map<JobRow, Long> news, Map<JobRow, List<Dispatch>> dispatches, JobLoader loader) {}

  private final Store store;
  private final JobJudge judge;
  private final @Nullable String policy;

  /** Its findings name no policy, so a poller judges them again. */
  public Verdicts(Store store, JobJudge judge) {
    this(store, judge, null);
  }

  Verdicts(Store store, JobJudge judge, @Nullable String policy) {
    this.store = store;
    this.judge = judge;
    this.policy = policy;
  }

  /** Judges each job that has new evidence, once. */
  public void refresh() {
    for (OptionalLong last = OptionalLong.of(0); last.isPresent(); ) {
      long after = last.getAsLong();
      last = judgeSome(due -> due.staleJobs(after, RUNS_AT_A_TIME));
    }
  }

  /** Returns the key of the last job chosen. The store is held only to write the results. */
  OptionalLong judgeSome(Function<Judgements, Map<JobRow, Long>> choice) {
    Judged judged =
        store
            .readAside(
                tables ->
                    Optional.of(choice.apply(tables.judgements()))
                        .filter(news -> !news.isEmpty())
                        .map(news -> judge(tables, news)))
            .orElse(null);
    if (judged == null) {
      return OptionalLong.empty();
    }
    store.update(
        tables -> {
          // The policy may have changed meanwhile.
          if (policy == null || tables.facts().is(Facts.Fact.POLICY, policy)) {
            tables.judgements().put(judged.dispatches, judged.news, policy);
            judged.loader.keepWhatWasLearnt(tables);
          }
        });
    return judged.news.keySet().stream().mapToLong(JobRow::key).reduce((earlier, later) -> later);
  }

  private Judged judge(Tables tables, Map<JobRow, Long> news) {
    JobLoader loader = new JobLoader(tables, JobLoader.Depth.TALLIES, List.copyOf(news.keySet()));
    Map<JobRow, List<Dispatch>> judged = new LinkedHashMap<>();
    for (JobRow job : news.keySet()) {
      List<Dispatch> dispatches = JobFindings.judge(loader, job, judge).dispatches();
      judged.put(job, dispatches);
      dispatches.stream()
          .flatMap(dispatch -> dispatch.findings().stream())
          .filter(Unmeasured.NOT_JUDGED::explains)
          .limit(1)
          .forEach(why -> LOG.error("cannot judge job {}: {}", job.id(), why.message()));
    }
    return new Judged(news, judged, loader);
  }
}
