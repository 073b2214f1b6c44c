package io.bhealth.poller;

import io.bhealth.judge.HostRun;
import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import io.bhealth.store.JobRow;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Files a sample's run under its job. Ids wrap, so a run long after the others starts a new job.
 */
final class RunFiler {
  private static final Duration SAME_JOB = Duration.ofHours(1);

  /** Records that arrive together are of one job, however far apart their hosts' clocks are. */
  private static final Duration TOGETHER = Duration.ofMinutes(10);

  private RunFiler() {}

  static void file(Tables tables, Sample sample, Instant now) {
    RunEvent event = sample.event();
    if (event == null) {
      return;
    }
    Instant time = sample.at().time();
    Instant start =
        event instanceof RunEvent.Ended end && end.window() != null
            ? time.minus(end.window().length())
            : time;
    List<JobRow> uses = tables.jobs().uses(event.run().job());
    long job =
        tables
            .runs()
            .jobOf(RecordKey.of(sample).at(event.run().sequence()))
            .or(
                () ->
                    uses.stream()
                        .filter(use -> isOf(tables, use, sample, start, now))
                        .map(JobRow::key)
                        .findFirst())
            .orElseGet(() -> tables.jobs().add(event.run().job(), start));
    boolean latest =
        uses.isEmpty() || uses.get(0).key() == job || start.isAfter(uses.get(0).firstTime());
    tables.jobs().touch(job, start, time, now, latest);
    tables.runs().put(job, sample, event, now);
  }

  private static boolean isOf(
      Tables tables, JobRow job, Sample sample, Instant start, Instant now) {
    if (start.isAfter(job.firstTime().minus(SAME_JOB))
        && start.isBefore(job.lastTime().plus(SAME_JOB))) {
      return true;
    }
    List<HostRun.State> here = tables.runs().statesOn(job.key(), sample.host());
    boolean endAlone = sample.event() instanceof RunEvent.Ended end && end.window() == null;
    return here.isEmpty()
        ? now.isBefore(job.received().plus(TOGETHER))
        : endAlone && here.contains(HostRun.State.NO_END);
  }
}
