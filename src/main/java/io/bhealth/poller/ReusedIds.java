package io.bhealth.poller;

import io.bhealth.model.LsfJob;
import io.bhealth.store.JobRow;
import io.bhealth.store.Runs;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Tells from LSF's answer that an id has passed to another job, however soon. */
final class ReusedIds {
  private ReusedIds() {}

  /** The job that the answer is about, which may just have been split off. */
  static JobRow settle(Tables tables, JobRow job, LsfJob answer) {
    LsfJob before = job.lsf();
    Instant answered = job.answered();
    // A name can be changed, but not that of a job that has ended.
    boolean another =
        before != null
            && (!before.user().equals(answer.user())
                || (before.isFinished()
                    && before.name() != null
                    && answer.name() != null
                    && !before.name().equals(answer.name())));
    if (!another || answered == null) {
      return job;
    }
    List<Runs.Opening> runs = tables.runs().openingsOf(job.key());
    Instant lastKnown =
        runs.stream()
            .filter(run -> !run.received().isAfter(answered))
            .map(Runs.Opening::time)
            .max(Comparator.naturalOrder())
            .orElse(Instant.MAX);
    return runs.stream()
        .map(Runs.Opening::time)
        .filter(time -> time.isAfter(lastKnown))
        .findFirst()
        .map(time -> tables.jobs().splitAt(job, time))
        .orElse(job);
  }
}
