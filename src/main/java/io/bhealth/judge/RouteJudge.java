package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the bad links between switches that a job can have used. A step counts if it overlaps the
 * job, and the tables at its start or its end lead the job's traffic over that link.
 */
final class RouteJudge {
  private final CableJudge cables;

  RouteJudge(Limits limits) {
    this.cables = new CableJudge(limits);
  }

  List<Finding> judge(List<HostRun> runs, List<String> missingHosts, FabricEvidence fabric) {
    if (fabric.linkSteps().isEmpty()
        || runs.size() + missingHosts.size() < 2
        || runs.stream().anyMatch(run -> run.state() == HostRun.State.REFUSED)) {
      return List.of();
    }
    Span span = Span.of(runs);
    SweepSeries sweeps = fabric.sweeps().around(span);
    List<CableStep> steps =
        fabric.linkSteps().stream()
            .filter(step -> span.overlaps(step.from(), step.to()) || isLastWord(step, span, sweeps))
            .toList();
    // Most notable steps are under every limit, and then the routes are not needed.
    if (findings(steps, span).isEmpty()) {
      return List.of();
    }
    Map<String, SweepMark> byTables = sweeps.byTables();
    NavigableMap<Instant, SweepMark> tablesAt = new TreeMap<>();
    sweeps.marks().stream()
        .filter(mark -> mark.forwarding() != null)
        .forEach(
            mark -> tablesAt.put(mark.time(), requireNonNull(byTables.get(mark.forwarding()))));
    Map<SweepMark, Set<FabricEnd>> used = new HashMap<>();
    Function<SweepMark, Set<FabricEnd>> route =
        mark -> sweeps.maps().apply(mark).pathOf(runs, missingHosts).ends();
    List<CableStep> onRoutes =
        steps.stream()
            .filter(
                step ->
                    tablesFor(step, span, tablesAt)
                        .anyMatch(
                            mark ->
                                used.computeIfAbsent(mark, route)
                                    .contains(step.cable().switchPort().end())))
            .toList();
    return SweptFindings.worstOfEach(findings(onRoutes, span)).stream()
        .map(finding -> SweptFindings.timed(finding, span))
        .map(
            finding ->
                finding.withMessage(
                    "on the job's routes, "
                        + finding.message()
                        + ". Adaptive routing, where it is on, widens the set of links that a job uses"))
        .toList();
  }

  /** Until there is a later sweep, the one before the job tells the state of a link, for a day. */
  private static boolean isLastWord(CableStep step, Span span, SweepSeries sweeps) {
    return sweeps.marks().size() == 1
        && sweeps.marks().get(0).time().equals(step.to())
        && !step.to().isAfter(span.start())
        && step.to().plus(CounterJudge.MEMORY).isAfter(span.start());
  }

  /** A sweep without tables goes by the nearest that has some. */
  private static Stream<SweepMark> tablesFor(
      CableStep step, Span span, NavigableMap<Instant, SweepMark> tablesAt) {
    boolean downBefore = step.link().state().isDown() && !step.linkSince().isAfter(span.start());
    return (downBefore ? Stream.of(step.to()) : Stream.of(step.from(), step.to()))
        .flatMap(
            time ->
                Optional.ofNullable(tablesAt.floorEntry(time))
                    .or(() -> Optional.ofNullable(tablesAt.firstEntry()))
                    .stream())
        .map(Map.Entry::getValue);
  }

  private List<Finding> findings(List<CableStep> steps, Span span) {
    List<CableStep> during =
        steps.stream().filter(step -> span.overlaps(step.from(), step.to())).toList();
    List<Finding> findings = new ArrayList<>(cables.rises(during, time -> true));
    during.forEach(step -> findings.addAll(cables.congestion(step)));
    for (CableStep step : steps) {
      cables.link(step).forEach(finding -> findings.add(dated(finding, step, span)));
    }
    return findings;
  }

  /** A state is a failure only if the job surely met it. */
  private static Finding dated(Finding state, CableStep step, Span span) {
    if (!step.to().isAfter(span.start())) {
      return state.inJob(null, true).asWarning("last seen before the job began");
    }
    if (step.linkSince().isAfter(span.end())) {
      return state.asWarning("first seen after the job ended");
    }
    if (!step.linkSince().isAfter(span.start())) {
      return state.inJob(null, true);
    }
    return state.kind() == FindingKind.LINK_DOWN && step.from().isBefore(span.start())
        ? state.asWarning("it may have gone down before the job began")
        : state;
  }
}
