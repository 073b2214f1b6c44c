package io.bhealth.poller;

import io.bhealth.lsf.Bpost;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Labels;
import io.bhealth.model.PostingConfig;
import io.bhealth.model.Verdict;
import io.bhealth.store.Postings;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a job its verdict through {@code bpost}: when it meets a fault, and once when it has ended.
 * The attempt is stored first, and is repeated only if it surely failed.
 */
final class VerdictPoster {
  private static final Logger LOG = LoggerFactory.getLogger(VerdictPoster.class);

  /** By default LSF forgets a finished job after this long. */
  private static final Duration CLEAN_PERIOD = Duration.ofHours(1);

  private static final Duration WAIT_FOR_RECORDS = Duration.ofMinutes(10);

  /** Each is a call on mbatchd. */
  private static final int MOST_IN_A_TURN = 200;

  /** The same in each second, for running jobs. */
  private static final int MOST_AT_ONCE = 10;

  private static final Duration REST = Duration.ofMinutes(1);

  private final Timer sinceFailure;
  private final PostingConfig config;
  private final Bpost bpost;
  private final Store store;
  private final Clock clock;

  VerdictPoster(PostingConfig config, Bpost bpost, Store store, Clock clock) {
    this.config = config;
    this.bpost = bpost;
    this.store = store;
    this.clock = clock;
    this.sinceFailure = new Timer(clock);
  }

  void post() throws LsfException {
    if (config.verdicts().isEmpty()) {
      return;
    }
    Instant now = clock.instant();
    List<Postings.Due> due =
        store.read(
            tables ->
                tables
                    .postings()
                    .due(
                        config.verdicts(),
                        now.minus(CLEAN_PERIOD),
                        now.minus(WAIT_FOR_RECORDS),
                        MOST_IN_A_TURN));
    for (Postings.Due job : due) {
      post(job, "", postings -> postings.markPosted(job));
    }
  }

  /** Tells running jobs of a fault at once. After a failure, LSF is left alone for a while. */
  void postWhileRunning() throws LsfException {
    Set<Verdict> faults = EnumSet.of(Verdict.DEGRADED, Verdict.ERRORS, Verdict.CONGESTED);
    faults.retainAll(config.verdicts());
    if (faults.isEmpty()) {
      return;
    }
    try {
      for (Postings.Due job :
          store.readAside(tables -> tables.postings().dueWhileRunning(faults, MOST_AT_ONCE))) {
        post(job, " so far", postings -> postings.markPostedWhileRunning(job));
      }
    } catch (LsfException e) {
      sinceFailure.restart();
      throw e;
    }
  }

  boolean hasRested() {
    return sinceFailure.hasRun(REST);
  }

  private void post(Postings.Due job, String when, Consumer<Postings> attempt) throws LsfException {
    store.update(tables -> attempt.accept(tables.postings()));
    Bpost.Refusal refusal = bpost.post(job.job(), config.index(), line(job, when)).orElse(null);
    if (refusal != null && refusal.jobIsGone()) {
      LOG.info("job {} takes no message: {}", job.job(), refusal.reason());
    } else if (refusal != null) {
      store.update(tables -> tables.postings().markRefused(job));
      throw new LsfException(refusal.reason());
    }
  }

  private static String line(Postings.Due job, String when) {
    return "bhealth - network verdict"
        + when
        + " "
        + Labels.of(job.verdict())
        + (job.headline() == null ? "" : " - " + job.headline());
  }
}
