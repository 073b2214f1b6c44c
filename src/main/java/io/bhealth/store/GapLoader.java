package io.bhealth.store;

import io.bhealth.judge.Gap;
import io.bhealth.judge.Guest;
import io.bhealth.judge.HookGaps;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.Naming;
import io.bhealth.judge.Sampling;
import io.bhealth.judge.Span;
import io.bhealth.model.LsfJob;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Completes a batch of jobs' runs with what no hook could tell: the hosts' own samples where a
 * record is missing, the jobs that were there unhooked, and the end of runs whose post-exec was
 * lost.
 */
final class GapLoader {
  private final Tables tables;
  private final boolean judging;
  private final Function<JobRow, List<RunRow>> runs;
  private final boolean anyStored;
  private final Memo<Long, List<SampledRuns.Stored>> stored;
  private final Memo<SampledRuns.Stay, List<Guest>> guests;
  private final Memo<String, List<SampledRuns.Ghost>> ghosts;
  private final List<SampledRuns.Revision> learnt = new ArrayList<>();

  /** Unless it is {@code judging}, it takes the windows that were stored. */
  GapLoader(Tables tables, boolean judging, Function<JobRow, List<RunRow>> runs) {
    SampledRuns table = tables.sampledRuns();
    this.tables = tables;
    this.judging = judging;
    this.runs = runs;
    this.anyStored = table.exist();
    this.stored = table.ofJobs();
    this.guests = table.guests();
    this.ghosts = table.ghosts();
  }

  void readAhead(List<JobRow> batch, Function<JobRow, List<HostRun>> hooked) {
    if (anyStored) {
      stored.readAhead(batch.stream().map(JobRow::key));
      guests.readAhead(
          batch.stream().flatMap(job -> hooked.apply(job).stream().map(run -> stay(job, run))));
      ghosts.readAhead(
          batch.stream()
              .map(hooked)
              .flatMap(List::stream)
              .filter(run -> !run.sharedWith().isEmpty())
              .map(HostRun::host));
    }
  }

  Naming naming(JobRow job) {
    Map<Instant, List<String>> unhooked =
        storedOf(job).stream()
            .filter(row -> row.kind() == Gap.Kind.NO_RECORD)
            .collect(
                Collectors.groupingBy(
                    row -> row.time().start(),
                    Collectors.mapping(SampledRuns.Stored::host, Collectors.toList())));
    Map<Instant, Instant> heldUntil = new HashMap<>();
    for (RunRow run : runs.apply(job)) {
      if (run.heldUntil() != null && run.state() == HostRun.State.NO_END) {
        heldUntil.put(run.time(), run.heldUntil());
      }
    }
    return new Naming(job.awaitsLsf(), unhooked, job.lastRunning(), heldUntil, job.overBy());
  }

  private List<SampledRuns.Stored> storedOf(JobRow job) {
    return anyStored ? stored.get(job.key()) : List.of();
  }

  List<HostRun> complete(JobRow job, @Nullable LsfJob lsf, List<HostRun> hooked) {
    List<SampledRuns.Stored> old = storedOf(job);
    Map<String, List<SampledRuns.Stored>> byHost =
        old.stream().collect(Collectors.groupingBy(SampledRuns.Stored::host));
    List<SampledRuns.Row> rows = new ArrayList<>();
    for (Gap found : HookGaps.in(lsf, hooked, naming(job))) {
      Gap gap = found.kind() == Gap.Kind.NO_RECORD ? found.on(keptName(found.host())) : found;
      Optional<SampledRuns.Row> before =
          byHost.getOrDefault(gap.host(), List.of()).stream()
              .filter(row -> row.isOf(gap))
              .findFirst()
              .map(row -> row.as(gap));
      (judging ? Optional.of(measure(gap, before)) : before).ifPresent(rows::add);
    }
    if (judging && !(old.isEmpty() && rows.isEmpty()) && !job.detailExpired()) {
      learnt.add(new SampledRuns.Revision(job.key(), old, rows));
    }
    List<HostRun> filled =
        rows.isEmpty()
            ? hooked
            : HookGaps.filled(hooked, rows.stream().map(SampledRuns.Row::sampling).toList());
    return filled.stream()
        .map(run -> (anyStored || run.isSampled()) ? amongItsNeighbours(job, run) : run)
        .toList();
  }

  void keepWhatWasLearnt(Tables writable) {
    writable.sampledRuns().put(learnt);
  }

  /** A window stands once retention has taken its samples. */
  private SampledRuns.Row measure(Gap gap, Optional<SampledRuns.Row> before) {
    return before
        .filter(
            row ->
                row.sampling().window() != null && !hasSamples(gap.host(), row.sampling().window()))
        .map(
            row ->
                new SampledRuns.Row(SampledWindows.withRises(tables, row.sampling()), row.awaits()))
        .orElseGet(
            () ->
                SampledWindows.of(
                    tables,
                    gap,
                    before
                        .filter(row -> row.sampling().reach() == Sampling.Reach.SILENT)
                        .isPresent()));
  }

  private boolean hasSamples(String host, RunWindow window) {
    return Stream.of(window.start(), window.end())
        .allMatch(
            at ->
                tables.sql.exists(
                    "SELECT 1 FROM sample WHERE host = ? AND time = ?", host, at.time()));
  }

  private String keptName(String inLsf) {
    return tables.identities().aliases().getOrDefault(inLsf, List.of(inLsf)).get(0);
  }

  private HostRun amongItsNeighbours(JobRow job, HostRun run) {
    RunWindow window = run.window();
    if (window == null) {
      return run;
    }
    List<RunRef> hooked =
        window.sharedWith().stream()
            .filter(other -> !(run.isSampled() && other.job().equals(job.id())))
            .filter(
                other ->
                    ghosts.get(run.host()).stream()
                        .noneMatch(
                            ghost ->
                                ghost.job().equals(other.job())
                                    && ghost.sequence() == other.sequence()
                                    && !ghost.over().isAfter(run.start())))
            .toList();
    return run.among(hooked, guests.get(stay(job, run)));
  }

  private static SampledRuns.Stay stay(JobRow job, HostRun run) {
    return new SampledRuns.Stay(job.key(), run.host(), Span.of(List.of(run)));
  }
}
