package io.bhealth.report.period;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.ClosureSpan;
import io.bhealth.judge.CableJudge;
import io.bhealth.judge.suspects.EndHistory;
import io.bhealth.model.CableId;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.Cables;
import io.bhealth.store.PeriodRows;
import io.bhealth.store.Tables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a period's faults by cable. What was part of an incident is no cable's fault. */
final class WorstCables {
  /**
   * Of hosts' cables, and as many again between switches, which close no host and would else come
   * last.
   */
  private static final int MOST = 10;

  private static final Comparator<BadCable> WORST_FIRST =
      Comparator.comparingDouble((BadCable cable) -> -cable.closed().hostHours())
          .thenComparing(cable -> cable.worst().severity())
          .thenComparingInt(cable -> -cable.jobs())
          .thenComparing(BadCable::worst, Finding::worstFirst)
          .thenComparing(BadCable::name, NaturalOrder::compare);

  /** A host's port, or a link between switches by the same end from either side. */
  private record Place(@Nullable String host, @Nullable PortName port, @Nullable FabricEnd link) {}

  private record Fault(Finding finding, @Nullable ClosureSpan closure, @Nullable Long job) {
    Optional<CableId> id() {
      return Optional.ofNullable(finding.port()).map(PortId::cable);
    }
  }

  private final Tables tables;
  private final Period period;
  private final Map<Place, List<Fault>> faults = new HashMap<>();

  private WorstCables(Tables tables, Period period) {
    this.tables = tables;
    this.period = period;
  }

  /** Hosts' cables first. */
  static List<BadCable> of(
      Tables tables, CableJudge judge, List<ClosureSpan> spans, Period period) {
    WorstCables cables = new WorstCables(tables, period);
    cables.addClosures(spans);
    cables.addJobs();
    cables.addSweeps(judge);
    return cables.ranked();
  }

  private void addClosures(List<ClosureSpan> spans) {
    for (ClosureSpan span : spans) {
      Finding fault = span.fault();
      if (fault != null && !span.inIncident() && Downtime.counts(span, period)) {
        add(span.host(), new Fault(fault, span.rehearsed() ? null : span, null));
      }
    }
  }

  private void addJobs() {
    for (PeriodRows.JobFault met :
        new PeriodRows(tables).faultsAtCables(period.from(), period.to())) {
      Finding finding = met.finding();
      Evidence rise = finding.evidence();
      if (finding.weight().isFault() && (rise == null || period.meets(rise.from(), rise.to()))) {
        add(finding.host(), new Fault(finding, null, met.job()));
      }
    }
  }

  /**
   * Only the last sweep's findings are stored, so the steps are judged as {@code sweep diff} does.
   */
  private void addSweeps(CableJudge judge) {
    List<CableStep> withErrors = new ArrayList<>();
    Map<FabricEnd, Finding> states = new HashMap<>();
    new PeriodRows(tables)
        .forEachStepBetweenSwitches(
            period.from(),
            period.to(),
            step -> {
              for (Finding state : judge.link(step)) {
                states.merge(
                    step.cable().switchPort().end(),
                    state,
                    BinaryOperator.minBy(Finding::worstFirst));
              }
              if (step.deltas().entrySet().stream()
                  .anyMatch(
                      delta ->
                          delta.getValue().amount() > 0
                              && EndHistory.pointsAtHardware(delta.getKey()))) {
                withErrors.add(step);
              }
            });
    Stream.concat(states.values().stream(), judge.rises(withErrors, time -> true).stream())
        .forEach(finding -> add(null, new Fault(finding, null, null)));
  }

  private void add(@Nullable String host, Fault fault) {
    Finding finding = fault.finding();
    Cable cable = finding.cable();
    PortId port = finding.port();
    boolean betweenSwitches = cable != null && cable.isBetweenSwitches();
    if (finding.kind().isOfCable() && (betweenSwitches || host != null)) {
      Place place =
          betweenSwitches
              ? new Place(null, null, requireNonNull(cable).identity())
              : new Place(host, port == null ? null : port.name(), null);
      faults.computeIfAbsent(place, unused -> new ArrayList<>()).add(fault);
    }
  }

  private List<BadCable> ranked() {
    List<BadCable> all = new ArrayList<>();
    faults.forEach((place, there) -> byCable(there).forEach(ofOne -> all.add(cable(place, ofOne))));
    all.sort(WORST_FIRST);
    return Stream.concat(
            all.stream().filter(cable -> cable.host() != null).limit(MOST).map(this::pluggedIn),
            all.stream().filter(cable -> cable.host() == null).limit(MOST))
        .toList();
  }

  /** A port whose cable was changed has a list for each. */
  private static Collection<List<Fault>> byCable(List<Fault> atOnePlace) {
    return atOnePlace.stream().flatMap(fault -> fault.id().stream()).distinct().count() <= 1
        ? List.of(atOnePlace)
        : atOnePlace.stream().collect(Collectors.groupingBy(Fault::id)).values();
  }

  /** A link is named from the end of its worst finding, as {@code fabric} names it. */
  private BadCable cable(Place place, List<Fault> ofOne) {
    Optional<Cable> seen =
        ofOne.stream()
            .map(Fault::finding)
            .sorted(Finding::worstFirst)
            .flatMap(finding -> Stream.ofNullable(finding.cable()))
            .findFirst();
    return new BadCable(
        place.host(),
        place.port(),
        seen.map(Cable::switchPort).orElse(null),
        seen.map(Cable::farSwitch).orElse(null),
        ofOne.stream().flatMap(fault -> fault.id().stream()).findFirst().orElse(null),
        Downtime.of(
            ofOne.stream().flatMap(fault -> Stream.ofNullable(fault.closure())).toList(), period),
        (int) ofOne.stream().flatMap(fault -> Stream.ofNullable(fault.job())).distinct().count(),
        ofOne.stream().map(Fault::finding).min(Finding::worstFirst).orElseThrow());
  }

  /** A fault that the host saw does not name the switch, but the last sweep does. */
  private BadCable pluggedIn(BadCable cable) {
    if (cable.near() != null || cable.port() == null) {
      return cable;
    }
    SwitchPort near =
        tables.cables().plugsOf(requireNonNull(cable.host())).stream()
            .filter(plug -> Objects.equals(plug.port(), cable.port()))
            .map(Cables.Plug::switchPort)
            .findFirst()
            .orElse(null);
    return new BadCable(
        cable.host(),
        cable.port(),
        near,
        null,
        cable.id(),
        cable.closed(),
        cable.jobs(),
        cable.worst());
  }
}
