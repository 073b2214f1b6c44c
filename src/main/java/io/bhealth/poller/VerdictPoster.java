package io.bhealth.poller;

import io.bhealth.lsf.Bpost;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Labels;
import io.bhealth.model.PostingConfig;
import io.bhealth.store.Postings;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives an ended job its verdict through {@code bpost}, at most once. The attempt is stored first,
 * and is repeated only if it surely failed.
 */
final class VerdictPoster {
  private static final Logger LOG = LoggerFactory.getLogger(VerdictPoster.class);

  /** By default LSF forgets a finished job after this long. */
  private static final Duration CLEAN_PERIOD = Duration.ofHours(1);

  private static final Duration WAIT_FOR_RECORDS = Duration.ofMinutes(10);

  /** Each is a call on mbatchd. */
  private static final int MOST_IN_A_TURN = 200;

  private final PostingConfig config;
  private final Bpost bpost;
  private final Store store;
  private final Clock clock;

  VerdictPoster(PostingConfig config, Bpost bpost, Store store, Clock clock) {
    this.config = config;
    this.bpost = bpost;
    this.store = store;
    this.clock = clock;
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
      store.update(tables -> tables.postings().markPosted(job));
      Bpost.Refusal refusal = bpost.post(job.job(), config.index(), line(job)).orElse(null);
      if (refusal != null && refusal.jobIsGone()) {
        LOG.info("job {} takes no message: {}", job.job(), refusal.reason());
      } else if (refusal != null) {
        store.update(tables -> tables.postings().markRefused(job));
        throw new LsfException(refusal.reason());
      }
    }
  }

  private static String line(Postings.Due job) {
    return "bhealth - network verdict "
        + Labels.of(job.verdict())
        + (job.headline() == null ? "" : " - " + job.headline());
  }
}
