package io.bhealth.poller;

import io.bhealth.judge.JobEvidence;
import io.bhealth.judge.JobJudge;
import io.bhealth.store.JobRow;
import io.bhealth.store.Store;

/** Keeps the stored verdicts, which lists read, up to date with the evidence. */
public final class Verdicts {
  /** The store is held for about this many runs at a time, so that closing never waits long. */
  private static final int RUNS_AT_A_TIME = 1_000;

  private final Store store;
  private final JobJudge judge;

  public Verdicts(Store store, JobJudge judge) {
    this.store = store;
    this.judge = judge;
  }

  /** Judges the jobs that have new evidence. */
  public void refresh() {
    boolean more;
    do {
      more = refreshSome();
    } while (more);
  }

  private boolean refreshSome() {
    return store.write(
        tables -> {
          int runs = 0;
          for (JobRow job : tables.jobs().stale(RUNS_AT_A_TIME / 2)) {
            JobEvidence evidence = tables.jobEvidence(job);
            tables.jobSummaries().put(job, judge.judge(evidence));
            runs += Math.max(2, evidence.runs().size());
            if (runs >= RUNS_AT_A_TIME) {
              return true;
            }
          }
          return false;
        });
  }
}
