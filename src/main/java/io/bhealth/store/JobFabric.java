package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.Coverage;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.FabricEvidence;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.Span;
import io.bhealth.judge.SweepMark;
import io.bhealth.judge.SweepSeries;
import io.bhealth.judge.SwitchPath;
import io.bhealth.model.fabric.CableStep;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the sweeps that the poller has examined hold about jobs. */
public final class JobFabric {
  static final FabricEvidence UNSWEPT =
      new FabricEvidence(
          Map.of(),
          List.of(),
          new SweepSeries(
              List.of(),
              mark -> {
                throw new IllegalArgumentException("no such sweep");
              }));

  private final Tables tables;
  private final RouteMaps maps;

  JobFabric(Tables tables, RouteMaps maps) {
    this.tables = tables;
    this.maps = maps;
  }

  /** The hosts' leaves and the links between them. Jobs of one period share most of the work. */
  public SwitchPath pathOf(Dispatch dispatch) {
    return around(Span.of(dispatch.runs())).pathOf(dispatch.runs(), dispatch.missingHosts());
  }

  public Coverage coverageOf(Dispatch dispatch) {
    Sweeps sweeps = tables.sweeps();
    return Coverage.among(
        dispatch, around(Span.of(dispatch.runs())).marks(), mark -> maps.ends(mark, sweeps));
  }

  /** Whether two sweeps enclose any part of a period. */
  public boolean wasSwept(Span span) {
    return around(span).marks().size() > 1;
  }

  FabricEvidence evidence(
      JobRow job,
      List<HostRun> runs,
      @Nullable SweepRow last,
      Supplier<List<CableStep>> hostSteps) {
    if (last == null || runs.isEmpty()) {
      return UNSWEPT;
    }
    Span span = Span.of(runs);
    boolean oneHost = runs.size() == 1 && (job.lsf() == null || job.lsf().hosts().size() < 2);
    List<CableStep> linkSteps =
        oneHost
            ? List.of()
            : tables
                .cables()
                .stepsBetweenSwitches(
                    Collections.min(List.of(span.start(), last.time())), span.end());
    return new FabricEvidence(
        hostSteps.get().stream()
            .collect(Collectors.groupingBy(step -> requireNonNull(step.host()).host())),
        linkSteps,
        linkSteps.isEmpty() ? series(List.of()) : around(span));
  }

  private SweepSeries around(Span span) {
    long examined = tables.sweeps().lastExamined().map(SweepRow::id).orElse(0L);
    return series(
        tables.sweeps().around(span.start(), span.end()).stream()
            .filter(row -> row.id() <= examined)
            .map(row -> new SweepMark(row.id(), row.time(), row.partial(), row.forwarding()))
            .toList());
  }

  private SweepSeries series(List<SweepMark> marks) {
    return new SweepSeries(marks, mark -> maps.of(mark, tables.sweeps()));
  }
}
