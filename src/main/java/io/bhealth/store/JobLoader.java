package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.JobEvidence;
import io.bhealth.model.Delta;
import io.bhealth.model.LinkChange;
import io.bhealth.model.LsfJob;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.window.OpenRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Gathers a job's evidence. An ended run has its window whole; for one without an end, the window
 * is put together from the samples since its start. A run whose unprivileged caller does not own
 * the job is set aside: it is neither part of that job nor a neighbour of any other.
 */
final class JobLoader {
  private final Tables tables;
  private final JobRow job;
  private final JobRuns stored;

  JobLoader(Tables tables, JobRow job, JobRuns stored) {
    this.tables = tables;
    this.job = job;
    this.stored = stored;
  }

  JobEvidence load() {
    List<RunRow> rows = stored.of(job);
    String owner = job.lsf() == null ? null : job.lsf().user();
    List<HostRun> runs =
        rows.stream().filter(row -> row.caller().mayRun(owner)).map(this::load).toList();
    return new JobEvidence(
        job.id(),
        job.lsf(),
        runs,
        rows.size() - runs.size(),
        tables.jobFabric().evidence(job, runs, stored.lastSweep),
        stored.dumped ? tables.noticeSteps().of(runs) : List.of());
  }

  private HostRun load(RunRow row) {
    if (row.window() != null) {
      return measured(row, HostRun.State.ENDED, row.window(), row.endSequence());
    }
    JobRuns.Progress progress = stored.progressOf(row);
    if (progress != null && !isOverForLsf(row)) {
      return measured(row, HostRun.State.RUNNING, progress.window(), progress.sequence());
    }
    Optional<HostRun> unended =
        row.state() == HostRun.State.NO_END
            ? tables.samples().find(row.key()).flatMap(start -> unended(row, start))
            : Optional.empty();
    return unended.orElseGet(
        () ->
            new HostRun(
                row.key().host(),
                row.state(),
                row.time(),
                null,
                List.of(),
                List.of(),
                row.refusal()));
  }

  private Optional<HostRun> unended(RunRow row, Sample start) {
    Sample newest =
        tables.samples().get(tables.hosts().find(row.key().host()).orElseThrow().newest());
    if (!isOverForLsf(row) && holdsOpen(newest, start)) {
      return Optional.of(
          measured(row, HostRun.State.RUNNING, window(start, newest), newest.sequence()));
    }
    // Nobody knows when it ended, so only what came while LSF saw it running is sure to be its own.
    Sample last =
        Optional.ofNullable(job.lastRunning())
            .flatMap(time -> tables.samples().lastUntil(start.host(), time))
            .filter(sample -> holdsOpen(sample, start))
            .orElse(start);
    return Optional.of(
        measured(row, HostRun.State.NO_END, asLowerBounds(window(start, last)), last.sequence()));
  }

  private boolean isOverForLsf(RunRow row) {
    LsfJob lsf = job.lsf();
    Instant answered = job.answered();
    return lsf != null
        && answered != null
        && !answered.isBefore(row.received())
        && (lsf.isFinished() || lsf.status().equals("PEND") || lsf.status().equals("PSUSP"));
  }

  static boolean holdsOpen(Sample sample, Sample start) {
    return sample.epoch().isSameAs(start.epoch())
        && sample.openRuns().stream().anyMatch(run -> run.sequence() == start.sequence());
  }

  private RunWindow window(Sample start, Sample last) {
    RecordKey key = RecordKey.of(start);
    return window(
        start,
        last,
        tables.linkChanges().after(key, last.sequence()),
        tables.rises().after(key, last.sequence()),
        tables.runs().openedAfter(key, last.sequence()));
  }

  static RunWindow window(
      Sample start, Sample last, List<LinkChange> changes, List<Rise> rises, List<RunRef> opened) {
    OpenRun run = OpenRun.start(requireNonNull(start.event()).run(), start.at(), start.ports());
    for (LinkChange change : changes) {
      List<PortStatus> changed =
          last
              .port(change.port())
              .map(port -> port.status().withLink(change.to(), null))
              .filter(port -> change.isMaterial() && change.to().isWorseThan(change.from()))
              .stream()
              .toList();
      run = run.observe(changed, List.of(), List.of());
    }
    List<RunRef> neighbours = new ArrayList<>(start.openRuns());
    neighbours.addAll(opened);
    neighbours.addAll(last.openRuns());
    return run.observe(last.statuses(), rises, neighbours).windowTo(last.at(), last.ports());
  }

  private static RunWindow asLowerBounds(RunWindow window) {
    List<PortWindow> ports = new ArrayList<>();
    for (PortWindow port : window.ports()) {
      Map<String, Delta> deltas = new TreeMap<>(port.deltas());
      deltas.replaceAll(
          (counter, delta) -> delta.amount() == 0 ? Delta.UNKNOWN : Delta.of(delta.amount(), true));
      ports.add(new PortWindow(port.status(), port.linkAtStart(), deltas, port.sharedErrors()));
    }
    return new RunWindow(window.start(), window.end(), ports, window.sharedWith());
  }

  private HostRun measured(RunRow row, HostRun.State state, RunWindow window, long lastSequence) {
    RecordKey key = row.key();
    Predicate<RunRef> isGenuine =
        run ->
            run.caller().privileged()
                || run.caller().mayRun(tables.runs().ownerOf(key.at(run.sequence())).orElse(null));
    List<RunRef> neighbours = window.sharedWith().stream().filter(isGenuine).toList();
    RunWindow genuine = new RunWindow(window.start(), window.end(), window.ports(), neighbours);
    if (window.ports().stream().allMatch(PortWindow::isFreeOfErrors)) {
      return new HostRun(key.host(), state, row.time(), genuine, List.of(), List.of(), null);
    }
    List<Rise> inside =
        tables.rises().after(key, lastSequence).stream()
            .filter(rise -> rise.runs().stream().anyMatch(run -> run.sequence() == key.sequence()))
            .toList();
    List<Rise> before =
        tables
            .rises()
            .between(key.host(), row.time().minus(CounterJudge.MEMORY), row.time())
            .stream()
            .filter(rise -> !inside.contains(rise))
            .toList();
    return new HostRun(key.host(), state, row.time(), genuine, inside, before, null);
  }
}
