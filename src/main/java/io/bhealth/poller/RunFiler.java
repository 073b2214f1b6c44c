package io.bhealth.poller;

import io.bhealth.judge.HostRun;
import io.bhealth.model.JobId;
import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import io.bhealth.store.JobRow;
import io.bhealth.store.Jobs;
import io.bhealth.store.PackedSample;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Files a sample's run under its job. Ids wrap, so a run long after the others starts a new job.
 */
final class RunFiler {
  private static final Duration SAME_JOB = Duration.ofHours(1);

  /** Records that arrive together are of one job, however far apart their hosts' clocks are. */
  private static final Duration TOGETHER = Duration.ofMinutes(10);

  private RunFiler() {}

  static void file(Tables tables, PackedSample packed, Instant now) {
    Sample sample = packed.sample();
    RunEvent event = sample.event();
    if (event == null) {
      return;
    }
    Instant time = sample.at().time();
    Instant start =
        event instanceof RunEvent.Ended end && end.window() != null
            ? time.minus(end.window().length())
            : time;
    Optional<Long> known = tables.runs().jobOf(RecordKey.of(sample).at(event.run().sequence()));
    known.ifPresent(key -> tables.jobs().touch(event.run().job(), key, start, time, now));
    long job = known.orElseGet(() -> jobOfNewRun(tables, event.run().job(), sample, start, now));
    tables.runs().put(job, packed, now);
  }

  private static long jobOfNewRun(
      Tables tables, JobId id, Sample sample, Instant start, Instant now) {
    Instant time = sample.at().time();
    Jobs jobs = tables.jobs();
    if (!jobs.isUsed(id)) {
      return jobs.addFirstUse(id, start, time, now);
    }
    long job =
        jobs.uses(id).stream()
            .filter(use -> isOf(tables, use, sample, start, now))
            .map(JobRow::key)
            .findFirst()
            .orElseGet(() -> jobs.add(id, start));
    jobs.touch(id, job, start, time, now);
    jobs.noteNewRun(job);
    return job;
  }

  private static boolean isOf(
      Tables tables, JobRow job, Sample sample, Instant start, Instant now) {
    if (start.isAfter(job.firstTime().minus(SAME_JOB))
        && start.isBefore(job.lastTime().plus(SAME_JOB))) {
      return true;
    }
    // A job may wait for any time after a requeue.
    if (job.lsf() != null
        && !job.lsf().isFinished()
        && job.answered() != null
        && start.isAfter(job.firstTime())
        && now.isBefore(job.answered().plus(SAME_JOB))) {
      return true;
    }
    List<HostRun.State> here = tables.runs().statesOn(job.key(), sample.host());
    boolean endAlone = sample.event() instanceof RunEvent.Ended end && end.window() == null;
    return here.isEmpty()
        ? now.isBefore(job.received().plus(TOGETHER))
        : endAlone && here.contains(HostRun.State.NO_END);
  }
}
