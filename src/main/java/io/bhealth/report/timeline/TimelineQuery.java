package io.bhealth.report.timeline;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Sample;
import io.bhealth.report.timeline.Timeline.Neighbour;
import io.bhealth.report.timeline.Timeline.Relation;
import io.bhealth.report.timeline.Timeline.Sort;
import io.bhealth.store.Surroundings;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a dispatch's timeline. However long and wide the job, it decodes a few hundred samples. */
public final class TimelineQuery {
  private static final int MOST_TRACED = 8;
  private static final int MOST_SAMPLES = 240;
  private static final int MOST_CHANGES = 200;
  private static final int MOST_OF_A_RELATION = 6;

  private final Tables tables;
  private final Dispatch dispatch;
  private final Surroundings surroundings;
  private final Steps steps;

  private TimelineQuery(Tables tables, Dispatch dispatch) {
    this.tables = tables;
    this.dispatch = dispatch;
    this.surroundings = tables.surroundings(dispatch);
    this.steps = Steps.around(dispatch.start(), dispatch.end());
  }

  public static Timeline of(Tables tables, Dispatch dispatch) {
    return new TimelineQuery(tables, dispatch).read();
  }

  private Timeline read() {
    List<HostRun> traced = traced();
    Loads loads = new Loads(steps);
    traced.forEach(
        run -> loads.add(samples(run, Math.min(steps.count(), MOST_SAMPLES / traced.size()))));
    List<Surroundings.Change> changes =
        surroundings.linkChanges(steps.from(), steps.to(), MOST_CHANGES + 1);
    List<List<Neighbour>> neighbours = neighbours();
    return new Timeline(
        steps,
        dispatch.start(),
        dispatch.end(),
        dispatch.isRunning(),
        errors(loads),
        traced.stream().map(HostRun::host).sorted(NaturalOrder::compare).toList(),
        series(loads::mean),
        series(
            step -> {
              Double peak = loads.peak(step);
              Double mean = loads.mean(step);
              return peak == null || mean == null ? null : Double.valueOf(Math.max(peak, mean));
            }),
        changes.stream().limit(MOST_CHANGES).filter(seen -> seen.change().isMaterial()).toList(),
        changes.size() > MOST_CHANGES,
        dispatch.findings().stream()
            .filter(finding -> finding.cable() != null && finding.evidence() != null)
            .limit(MOST_CHANGES)
            .toList(),
        neighbours.stream().flatMap(some -> some.stream().limit(MOST_OF_A_RELATION)).toList(),
        neighbours.stream().anyMatch(some -> some.size() > MOST_OF_A_RELATION));
  }

  /** The worst few hosts, and others from all through the job. */
  private List<HostRun> traced() {
    List<HostRun> runs = dispatch.runs();
    if (runs.size() <= MOST_TRACED) {
      return runs;
    }
    List<String> worst =
        dispatch.findings().stream()
            .map(Finding::host)
            .filter(Objects::nonNull)
            .distinct()
            .limit(MOST_TRACED / 2)
            .toList();
    List<HostRun> traced =
        new ArrayList<>(runs.stream().filter(run -> worst.contains(run.host())).toList());
    List<HostRun> rest = runs.stream().filter(run -> !worst.contains(run.host())).toList();
    int wanted = MOST_TRACED - traced.size();
    IntStream.range(0, wanted).forEach(i -> traced.add(rest.get(i * rest.size() / wanted)));
    return traced;
  }

  private List<Sample> samples(HostRun run, int most) {
    Duration apart = Duration.between(steps.from(), steps.to()).dividedBy(most);
    List<Sample> samples =
        new ArrayList<>(surroundings.samples(run.host(), steps.from(), steps.to(), apart));
    // With the run's own edges, no load is averaged across its start or end.
    Stream.of(steps.from(), run.start(), run.end())
        .forEach(time -> tables.samples().lastUntil(run.host(), time).ifPresent(samples::add));
    samples.sort(
        Comparator.comparing((Sample sample) -> sample.at().time())
            .thenComparing(Sample::sequence));
    return samples;
  }

  private Map<Sort, List<@Nullable Double>> errors(Loads loads) {
    double[][] sums = new double[Sort.values().length][steps.count()];
    List<Sort> sorts = List.of(Sort.values());
    for (Surroundings.Errors rise : surroundings.errors(steps.from(), steps.to(), steps.step())) {
      double[] sum = sums[sorts.indexOf(Sort.of(rise.counter()))];
      long length = Math.max(1, rise.to().toEpochMilli() - rise.from().toEpochMilli());
      steps.forEachIn(
          rise.to().minusMillis(length),
          rise.to(),
          (step, millis) -> sum[step] += (double) rise.amount() * millis / length);
    }
    Map<Sort, List<@Nullable Double>> errors = new EnumMap<>(Sort.class);
    for (Sort sort : sorts) {
      double[] sum = sums[sorts.indexOf(sort)];
      errors.put(sort, series(step -> sum[step] > 0 || loads.isWatched(step) ? sum[step] : null));
    }
    return errors;
  }

  private List<@Nullable Double> series(IntFunction<@Nullable Double> value) {
    List<@Nullable Double> series = new ArrayList<>();
    for (int step = 0; step < steps.count(); step++) {
      series.add(value.apply(step));
    }
    return series;
  }

  private List<List<Neighbour>> neighbours() {
    Map<JobId, List<HostRun>> sharers = new TreeMap<>();
    for (HostRun run : dispatch.runs()) {
      run.sharedWith()
          .forEach(job -> sharers.computeIfAbsent(job, unused -> new ArrayList<>()).add(run));
    }
    List<Neighbour> sharing =
        sharers.entrySet().stream()
            .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
            .limit(MOST_OF_A_RELATION + 1)
            .flatMap(entry -> sharer(entry.getKey(), entry.getValue()).stream())
            .toList();
    return List.of(
        apart(surroundings.before(MOST_OF_A_RELATION + 1), Relation.BEFORE, sharers.keySet()),
        sharing,
        apart(surroundings.after(MOST_OF_A_RELATION + 1), Relation.AFTER, sharers.keySet()));
  }

  private Optional<Neighbour> sharer(JobId id, List<HostRun> shared) {
    HostRun first = shared.get(0);
    return Objects.requireNonNull(first.window()).sharedWith().stream()
        .filter(run -> run.job().equals(id))
        .findFirst()
        .flatMap(run -> surroundings.jobOf(first.host(), run))
        .map(job -> new Neighbour(job, Relation.SHARING, shared.size()));
  }

  private static List<Neighbour> apart(
      List<Surroundings.Adjacent> jobs, Relation relation, Set<JobId> sharers) {
    return jobs.stream()
        .filter(next -> !sharers.contains(next.job().id()))
        .map(next -> new Neighbour(next.job(), relation, next.hosts()))
        .toList();
  }
}
