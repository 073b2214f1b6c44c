package io.bhealth.poller;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.JobEvidence;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Words;
import io.bhealth.store.JobRow;
import io.bhealth.store.Store;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the stored verdicts, which lists read, up to date with the evidence. */
public final class Verdicts {
  private static final Logger LOG = LoggerFactory.getLogger(Verdicts.class);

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

  /** A job that cannot be judged gets no verdict, and holds up no other. */
  private List<Dispatch> judged(JobEvidence evidence) {
    try {
      return judge.judge(evidence);
    } catch (RuntimeException e) {
      LOG.error("cannot judge job {}: {}", evidence.id(), Words.printable(e.toString()));
      LOG.debug("where", e);
      return List.of();
    }
  }

  private boolean refreshSome() {
    return store.write(
        tables -> {
          Map<JobRow, JobEvidence> stale = tables.staleJobEvidence(RUNS_AT_A_TIME);
          stale.forEach(
              (job, evidence) -> {
                if (job.detailExpired()) {
                  tables.expiry().keepVerdict(job);
                } else {
                  tables.jobSummaries().put(job, judged(evidence));
                }
              });
          return !tables.jobs().stale(1).isEmpty();
        });
  }
}
