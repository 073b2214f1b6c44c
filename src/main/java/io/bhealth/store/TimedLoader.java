package io.bhealth.store;

import io.bhealth.judge.HostRun;
import io.bhealth.judge.Span;
import io.bhealth.model.Counter;
import io.bhealth.model.Observation;
import io.bhealth.model.Rise;
import io.bhealth.model.RunWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Completes runs with the evidence that is kept by its time, since it may come after a run's end:
 * events, what programs read now and then, and the errors around it.
 */
final class TimedLoader {
  private final boolean anyObservations;
  private final boolean judging;
  private final Memo<ObservationRows.During, List<Observation>> observations;
  private final Memo<SampledRuns.Stay, List<Rise>> rises;
  private final Memo<SampledRuns.Stay, List<Rise>> beside;

  TimedLoader(Tables tables, boolean judging) {
    this.anyObservations = tables.observations().exist();
    this.judging = judging;
    this.observations = tables.observations().during();
    this.rises = tables.rises().periodic();
    this.beside = tables.rises().beside(HostRun.NEARBY);
  }

  void readAhead(List<HostRun> runs) {
    observations.readAhead(
        runs.stream().filter(this::mayHaveObservations).map(TimedLoader::during));
    rises.readAhead(runs.stream().filter(this::mayHaveRises).map(TimedLoader::stay));
    beside.readAhead(runs.stream().flatMap(this::ifRisen));
  }

  List<HostRun> complete(List<HostRun> runs) {
    readAhead(runs);
    return runs.stream().map(this::complete).toList();
  }

  private HostRun complete(HostRun run) {
    RunWindow window = run.window();
    if (window == null) {
      return run;
    }
    List<Rise> nearby = new ArrayList<>(around(run, window));
    if (mayHaveRises(run)) {
      rises.get(stay(run)).stream()
          .filter(rise -> straddles(rise, run, window))
          .forEach(nearby::add);
    }
    return run.seeing(mayHaveObservations(run) ? observations.get(during(run)) : List.of(), nearby);
  }

  /** A few errors in a run may be the edge of a burst. */
  private List<Rise> around(HostRun run, RunWindow window) {
    Set<String> risen = risen(run);
    return ifRisen(run)
        .flatMap(stay -> beside.get(stay).stream())
        .filter(
            rise ->
                risen.contains(rise.port() + " " + rise.counter())
                    && rise.to().bootId().equals(window.end().bootId()))
        .sorted(Comparator.comparing(rise -> rise.to().time()))
        .toList();
  }

  private Stream<SampledRuns.Stay> ifRisen(HostRun run) {
    return !judging || run.window() == null || risen(run).isEmpty()
        ? Stream.of()
        : Stream.of(new SampledRuns.Stay(0, run.host(), new Span(run.start(), run.end())));
  }

  private static Set<String> risen(HostRun run) {
    return run.tallies().stream()
        .filter(
            tally ->
                Counter.roleOf(tally.counter()) == Counter.Role.PHYSICAL
                    && !Counter.isPeriodic(tally.counter()))
        .map(tally -> tally.port() + " " + tally.counter())
        .collect(Collectors.toSet());
  }

  /** A window of samples has the step that reaches into its start already. */
  private static boolean straddles(Rise rise, HostRun run, RunWindow window) {
    return rise.to().bootId().equals(window.end().bootId())
        && rise.from().since(run.endOnHost()).isNegative()
        && (rise.to().since(window.end()).compareTo(Duration.ZERO) > 0
            || (!run.isSampled() && !window.start().since(rise.from()).isNegative()));
  }

  private boolean mayHaveObservations(HostRun run) {
    return anyObservations && run.window() != null;
  }

  private boolean mayHaveRises(HostRun run) {
    return judging
        && run.ports().stream()
            .anyMatch(
                port ->
                    !port.status().infiniband()
                        && port.deltas().keySet().stream().anyMatch(Counter::isPeriodic));
  }

  private static ObservationRows.During during(HostRun run) {
    return new ObservationRows.During(run.host(), run.startOnHost(), run.endOnHost());
  }

  private static SampledRuns.Stay stay(HostRun run) {
    return new SampledRuns.Stay(0, run.host(), Span.of(List.of(run)));
  }
}
