package io.bhealth.store;

import io.bhealth.judge.HostRun;
import io.bhealth.judge.JobEvidence;
import io.bhealth.judge.Tally;
import io.bhealth.model.Counter;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkChange;
import io.bhealth.model.LsfJob;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.CableStep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the evidence of a batch of jobs. An ended run has its window whole; for one without an
 * end, the window is put together from the samples since its start. A run whose unprivileged caller
 * does not own the job is set aside: it is neither part of that job nor a neighbour of any other.
 */
@Internal
public final class JobLoader {
  /** How much is read. */
  public enum Depth {
    /** The runs and their windows, which is all that a report of stored findings needs. */
    WINDOWS,
    /** And what the rules need, going on from each run's progress. */
    TALLIES,
    /** And every rise of every run. */
    RISES
  }

  /** As on the hosts. The rules ask only whether there is any. */
  static final int MOST_NEIGHBOURS = 1_000;

  /** Fewer rows than this are read again sooner than a run's progress is written. */
  private static final int ROWS_WORTH_SUMMING = 32;

  /** A run as far as it was measured. */
  private record Extent(RunRow row, HostRun.State state, long last) {
    RunProgress progress() {
      return row.progress().through() <= last ? row.progress() : RunProgress.at(row.key());
    }

    RecordRange whole() {
      return new RecordRange(row.key(), last);
    }

    RecordRange rest() {
      return new RecordRange(row.key().at(progress().through()), last);
    }
  }

  private final Tables tables;
  private final Depth depth;
  private final @Nullable SweepRow lastSweep;
  private final boolean dumped;
  private final Memo<Long, List<RunRow>> runs;
  private final Memo<RecordRange, List<LinkChange>> changes;
  private final Memo<RecordRange, List<RunRef>> opened;
  private final Memo<RecordRange, List<Rise>> rises;
  private final Memo<Rises.Before, List<Rise>> risesBefore;
  private final Memo<RecordKey, List<Long>> setAside;
  private final Memo<JobRow, List<CableStep>> hostSteps;
  private final Map<RecordKey, Optional<RunWindow>> windows = new HashMap<>();
  private final List<Consumer<Runs>> learnt = new ArrayList<>();
  private final Map<Long, List<HostRun>> hooked = new HashMap<>();
  private final GapLoader gaps;
  private final TimedLoader timed;
  private @Nullable List<String> hookUsers;

  public JobLoader(Tables tables, Depth depth, List<JobRow> batch) {
    this.tables = tables;
    this.depth = depth;
    this.lastSweep = depth == Depth.WINDOWS ? null : tables.sweeps().lastExamined().orElse(null);
    this.dumped = depth != Depth.WINDOWS && tables.noticeSteps().exist();
    this.runs = new Memo<>(tables.runs()::of);
    this.changes = tables.linkChanges().byRecords();
    this.opened = tables.runs().opened(depth == Depth.TALLIES ? 1 : MOST_NEIGHBOURS);
    this.rises = tables.rises().firstPages();
    this.risesBefore = tables.rises().before();
    this.setAside = tables.runs().setAside();
    this.hostSteps = tables.cables().stepsOfHostsInJobs();
    this.gaps = new GapLoader(tables, depth != Depth.WINDOWS, this::rowsOf);
    this.timed = new TimedLoader(tables, depth != Depth.WINDOWS);
    try {
      readAhead(batch);
    } catch (IllegalArgumentException damaged) {
      // Loading that job will say so.
    }
  }

  public JobEvidence load(JobRow job) {
    List<HostRun> own = hookedRuns(job);
    List<HostRun> all = timed.complete(gaps.complete(job, withKnownNames(job, own), own));
    return new JobEvidence(
        job.id(),
        withKnownNames(job, all),
        all,
        rowsOf(job).size() - own.size(),
        tables
            .jobFabric()
            .evidence(
                job,
                all,
                lastSweep,
                () ->
                    all.stream().anyMatch(HostRun::isSampled)
                        ? tables.cables().stepsOf(all)
                        : hostSteps.get(job)),
        dumped ? tables.noticeSteps().of(all) : List.of(),
        gaps.naming(job));
  }

  private List<HostRun> hookedRuns(JobRow job) {
    List<HostRun> known = hooked.get(job.key());
    if (known != null) {
      return known;
    }
    List<HostRun> own = new ArrayList<>();
    for (RunRow row : rowsOf(job)) {
      boolean genuine = isGenuine(job, row);
      if (genuine) {
        own.add(load(extent(job, row)));
      }
      if (genuine == row.setAside()) {
        learnt.add(stored -> stored.setAside(row, !genuine));
      }
    }
    hooked.put(job.key(), own);
    return own;
  }

  /** What is left of a job whose evidence cannot be read. */
  public JobEvidence outline(JobRow job) {
    return new JobEvidence(
        job.id(), job.lsf(), tables.runs().outlinesOf(job.key()), 0, JobFabric.UNSWEPT, List.of());
  }

  /** Stores what loading has worked out, in this or a later transaction. */
  public void keepWhatWasLearnt(Tables writable) {
    learnt.forEach(change -> change.accept(writable.runs()));
    gaps.keepWhatWasLearnt(writable);
  }

  private void readAhead(List<JobRow> batch) {
    runs.readAhead(batch.stream().map(JobRow::key));
    List<RecordKey> unended =
        batch.stream()
            .flatMap(job -> rowsOf(job).stream())
            .filter(row -> row.state() == HostRun.State.NO_END)
            .map(RunRow::key)
            .toList();
    List<HostRow> hosts = tables.hosts().findAll(unended.stream().map(RecordKey::host).toList());
    tables
        .samples()
        .readAhead(Stream.concat(hosts.stream().map(HostRow::newest), unended.stream()));
    List<Extent> all =
        batch.stream().flatMap(job -> rowsOf(job).stream().map(row -> extent(job, row))).toList();
    List<Extent> open =
        all.stream()
            .filter(run -> run.row.window() == null && run.last > run.row.key().sequence())
            .toList();
    changes.readAhead(open.stream().map(Extent::rest));
    opened.readAhead(open.stream().map(Extent::whole));
    windows.putAll(
        all.stream()
            .filter(run -> run.row.state() == HostRun.State.NO_END)
            .map(run -> Map.entry(run.row.key(), unended(run)))
            .toList()
            .parallelStream()
            .collect(
                Collectors.toMap(
                    Map.Entry::getKey, run -> run.getValue().map(UnendedRun::window))));
    IdentityHashMap<Extent, RunWindow> measured = new IdentityHashMap<>();
    all.forEach(run -> window(run).ifPresent(window -> measured.put(run, window)));
    setAside.readAhead(
        measured.entrySet().stream()
            .filter(run -> !run.getValue().sharedWith().isEmpty())
            .map(run -> run.getKey().row.key().at(0)));
    if (depth != Depth.WINDOWS) {
      measured.entrySet().removeIf(run -> !mayHaveRises(run.getKey().row, run.getValue()));
      rises.readAhead(measured.keySet().stream().map(Extent::rest));
      risesBefore.readAhead(
          measured.entrySet().stream().flatMap(run -> risen(run.getKey().row, run.getValue())));
    }
    if (lastSweep != null) {
      hostSteps.readAhead(batch.stream());
    }
    gaps.readAhead(batch, this::hookedRuns);
    timed.readAhead(batch.stream().flatMap(job -> hookedRuns(job).stream()).toList());
  }

  /** Runs without their windows would be judged incomplete. */
  private List<RunRow> rowsOf(JobRow job) {
    return job.detailExpired() ? List.of() : runs.get(job.key());
  }

  private boolean isGenuine(JobRow job, RunRow row) {
    return row.caller().mayRun(job.lsf() == null ? null : job.lsf().user())
        || hookUsers().contains(row.caller().user());
  }

  private List<String> hookUsers() {
    if (hookUsers == null) {
      hookUsers =
          tables
              .facts()
              .find(Facts.Fact.HOOK_USERS)
              .filter(names -> !names.isEmpty())
              .map(names -> List.of(names.split(" ")))
              .orElse(List.of());
    }
    return hookUsers;
  }

  private @Nullable LsfJob withKnownNames(JobRow job, List<HostRun> runs) {
    return job.lsf() == null
        ? null
        : tables
            .identities()
            .translate(job.lsf(), runs.stream().map(HostRun::host).collect(Collectors.toSet()));
  }

  private Extent extent(JobRow job, RunRow row) {
    Sample start =
        row.state() == HostRun.State.NO_END ? tables.samples().find(row.key()).orElse(null) : null;
    if (start == null) {
      return new Extent(row, row.state(), row.endSequence());
    }
    Sample newest = tables.samples().get(tables.hosts().find(start.host()).orElseThrow().newest());
    if (row.heldUntil() == null && !isOverForLsf(job, row) && holdsOpen(newest, start)) {
      return new Extent(row, HostRun.State.RUNNING, newest.sequence());
    }
    // Nobody knows when it ended, so only what came while LSF saw it running is sure to be its own.
    Sample last =
        Optional.ofNullable(row.heldUntil() == null ? job.lastRunning() : row.heldUntil())
            .flatMap(time -> tables.samples().lastUntil(start.host(), time))
            .filter(sample -> holdsOpen(sample, start))
            .orElse(start);
    return new Extent(row, HostRun.State.NO_END, last.sequence());
  }

  private static boolean isOverForLsf(JobRow job, RunRow row) {
    LsfJob lsf = job.lsf();
    Instant answered = job.answered();
    return lsf != null && answered != null && !answered.isBefore(row.received()) && lsf.isOver();
  }

  private static boolean holdsOpen(Sample sample, Sample start) {
    return sample.epoch().isSameAs(start.epoch())
        && sample.openRuns().stream().anyMatch(run -> run.sequence() == start.sequence());
  }

  private HostRun load(Extent run) {
    RunRow row = run.row;
    RunWindow window = window(run).map(whole -> withGenuineNeighbours(row, whole)).orElse(null);
    List<Rise> inside = new ArrayList<>();
    List<Rise> before = List.of();
    List<Tally> tallies = List.of();
    if (window != null && depth != Depth.WINDOWS) {
      tallies = tally(run, window);
      before =
          namesIn(window)
              .rises(
                  risen(row, window)
                      .flatMap(counter -> risesBefore.get(counter).stream())
                      .toList());
    }
    if (window != null && depth == Depth.RISES) {
      inside.addAll(namesIn(window).rises(within(row, tables.rises().in(run.whole()))));
    }
    return new HostRun(
        row.key().host(),
        run.state,
        row.time(),
        window,
        inside,
        before,
        row.refusal(),
        tallies,
        null,
        List.of(),
        List.of());
  }

  private List<Tally> tally(Extent run, RunWindow window) {
    PastNames names = namesIn(window);
    List<LinkChange> changed = names.changes(linkChanges(run));
    List<Tally> tallies = new ArrayList<>(run.progress().tallies());
    List<Rise> first = mayHaveRises(run.row, window) ? rises.get(run.rest()) : List.of();
    tables
        .rises()
        .forEachPage(
            run.rest(),
            first,
            page -> {
              List<Tally> sums = Tally.plus(tallies, names.rises(within(run.row, page)));
              tallies.clear();
              tallies.addAll(sums);
            });
    boolean observed =
        run.state == HostRun.State.RUNNING
            && run.last > run.row.key().sequence()
            && !window.observations().equals(run.progress().observations());
    if (observed || first.size() + changed.size() >= ROWS_WORTH_SUMMING) {
      RunProgress progress =
          new RunProgress(run.last, tallies, run.progress().worstChanges(), window.observations())
              .plus(changed);
      learnt.add(stored -> stored.putProgress(run.row, progress));
    }
    return tallies;
  }

  private static PastNames namesIn(RunWindow window) {
    return new PastNames(window.ports().stream().map(PortWindow::status).toList());
  }

  /** A rise belongs to the runs that were open, as far as the last that it names. */
  private static List<Rise> within(RunRow row, List<Rise> rises) {
    return rises.stream()
        .filter(
            rise -> rise.runs().stream().anyMatch(run -> run.sequence() >= row.key().sequence()))
        .toList();
  }

  private static boolean mayHaveRises(RunRow row, RunWindow window) {
    return !window.ports().stream().allMatch(PortWindow::isFreeOfErrors)
        || risen(row, window).findAny().isPresent();
  }

  /** The counters that rose, and that a site can have limits for. */
  private static Stream<Rises.Before> risen(RunRow row, RunWindow window) {
    List<Rises.Before> risen = new ArrayList<>();
    for (PortWindow port : window.ports()) {
      port.deltas()
          .forEach(
              (counter, delta) -> {
                if (delta.amount() > 0 && !Counter.roleOf(counter).followsTraffic()) {
                  risen.add(new Rises.Before(row.key(), row.time(), port.name(), counter));
                  port.status()
                      .traits()
                      .formerNames()
                      .forEach(
                          former ->
                              risen.add(
                                  new Rises.Before(row.key(), row.time(), former.name(), counter)));
                }
              });
    }
    return risen.stream();
  }

  /** The window of an ended run has its worst links already. */
  private List<LinkChange> linkChanges(Extent run) {
    return run.row.window() != null || run.last == run.row.key().sequence()
        ? List.of()
        : changes.get(run.rest());
  }

  private Optional<RunWindow> window(Extent run) {
    RecordKey key = run.row.key();
    if (run.row.state() != HostRun.State.NO_END) {
      return Optional.ofNullable(run.row.window());
    }
    return windows.computeIfAbsent(key, unused -> unended(run).map(UnendedRun::window));
  }

  private Optional<UnendedRun> unended(Extent run) {
    RecordKey key = run.row.key();
    return tables
        .samples()
        .find(key)
        .map(
            start ->
                new UnendedRun(
                    start,
                    tables.samples().get(key.at(run.last)),
                    run.progress(),
                    linkChanges(run),
                    run.last == start.sequence() ? List.of() : opened.get(run.whole()),
                    depth == Depth.RISES ? tables.rises().in(run.whole()) : List.of(),
                    run.state == HostRun.State.RUNNING));
  }

  private RunWindow withGenuineNeighbours(RunRow row, RunWindow window) {
    List<Long> others = window.sharedWith().isEmpty() ? List.of() : setAside.get(row.key().at(0));
    return others.isEmpty()
        ? window
        : window.withSharedWith(
            window.sharedWith().stream().filter(run -> !others.contains(run.sequence())).toList());
  }
}
