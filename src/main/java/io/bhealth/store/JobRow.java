package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One use of a job id.
 *
 * @param firstTime the earliest time in any of its records, and {@code lastTime} the latest
 * @param received when the last of them came
 * @param answered when LSF gave {@code lsf}
 * @param lastRunning when LSF last showed it holding its hosts
 * @param overBy when LSF first showed it without hosts, after its last record
 * @param awaitsLsf whether it has a run that LSF has yet to be asked about
 * @param detailExpired whether only its stored verdict is left, so that it cannot be judged again
 */
public record JobRow(
    long key,
    JobId id,
    Instant firstTime,
    Instant lastTime,
    Instant received,
    @Nullable LsfJob lsf,
    @Nullable Instant answered,
    @Nullable Instant lastRunning,
    boolean detailExpired,
    @Internal @Nullable Instant overBy,
    @Internal boolean awaitsLsf) {
  public JobRow(
      long key,
      JobId id,
      Instant firstTime,
      Instant lastTime,
      Instant received,
      @Nullable LsfJob lsf,
      @Nullable Instant answered,
      @Nullable Instant lastRunning,
      boolean detailExpired) {
    this(
        key,
        id,
        firstTime,
        lastTime,
        received,
        lsf,
        answered,
        lastRunning,
        detailExpired,
        null,
        false);
  }

  JobRow covering(Instant from, Instant to, Instant newReceived) {
    return new JobRow(
        key,
        id,
        Collections.min(List.of(firstTime, from)),
        Collections.max(List.of(lastTime, to)),
        newReceived,
        lsf,
        answered,
        lastRunning,
        detailExpired,
        overBy,
        awaitsLsf);
  }
}
