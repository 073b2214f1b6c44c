package io.bhealth.store;

import io.bhealth.judge.HostRun;
import io.bhealth.model.RunWindow;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What loading any of some jobs starts from, read for all of them at once so that every core can
 * decode. It holds until a record, sweep or dump is added.
 */
final class JobRuns {
  /** A running run's window, up to the record with this sequence. */
  record Progress(RunWindow window, long sequence) {}

  final @Nullable SweepRow lastSweep;
  final boolean dumped;
  private final Map<Long, List<RunRow>> byJob;
  private final Map<RecordKey, Progress> uneventful = new ConcurrentHashMap<>();

  JobRuns(Tables tables, JobChoice jobs, RunningSamples running) {
    lastSweep = tables.sweeps().lastExamined().orElse(null);
    dumped = tables.noticeSteps().exist();
    List<RunRow> rows = tables.runs().of(jobs);
    byJob = rows.stream().collect(Collectors.groupingBy(RunRow::job));
    if (rows.stream().anyMatch(row -> row.state() == HostRun.State.NO_END)) {
      // Most running runs need only two samples each, and one query finds them all.
      tables
          .samples()
          .forEachUneventfulRun(
              jobs,
              running.nextReading(),
              (start, newest) -> {
                if (JobLoader.holdsOpen(newest, start)) {
                  uneventful.put(
                      RecordKey.of(start),
                      new Progress(
                          JobLoader.window(start, newest, List.of(), List.of(), List.of()),
                          newest.sequence()));
                }
              });
    }
  }

  List<RunRow> of(JobRow job) {
    // Runs without their windows would be judged incomplete.
    return job.detailExpired() ? List.of() : byJob.getOrDefault(job.key(), List.of());
  }

  /** Null unless its host has had nothing to report since it began. */
  @Nullable Progress progressOf(RunRow run) {
    return uneventful.get(run.key());
  }
}
