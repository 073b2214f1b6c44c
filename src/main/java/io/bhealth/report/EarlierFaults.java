package io.bhealth.report;

import io.bhealth.judge.CableJudge;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Expectation;
import io.bhealth.model.Finding;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The faults between switches that the last sweep does not show, and does not show mended. */
final class EarlierFaults {
  /** Where sweeps are far apart, a day holds too few of them to clear a link. */
  private static final int SWEEPS = 3;

  private EarlierFaults() {}

  static List<Finding> of(Tables tables, SweepRow last, Sweep sweep, CableJudge judge) {
    return Stream.concat(outOfReach(sweep), beforeTheDay(tables, last, judge)).toList();
  }

  private static Stream<Finding> outOfReach(Sweep sweep) {
    return sweep.ports().values().stream()
        .filter(EarlierFaults::isUnreachedSwitchPort)
        .flatMap(
            near ->
                sweep
                    .peerOf(near)
                    .filter(far -> isUnreachedSwitchPort(far) && hasLaterWord(near, far))
                    .flatMap(far -> asLastSeen(near, far))
                    .stream());
  }

  private static boolean isUnreachedSwitchPort(SweptPort port) {
    return port.port().onSwitch() && port.port().link().state() == LinkState.UNKNOWN;
  }

  private static boolean hasLaterWord(SweptPort near, SweptPort far) {
    return near.linkSince().equals(far.linkSince())
        ? near.end().compareTo(far.end()) < 0
        : near.linkSince().isAfter(far.linkSince());
  }

  private static Optional<Finding> asLastSeen(SweptPort near, SweptPort far) {
    Cable cable =
        new Cable(
            Cable.End.SWITCH,
            SwitchPort.of(near.port()),
            SwitchPort.of(far.port()),
            far.port().nodeName());
    return Optional.ofNullable(near.best())
        .map(best -> new Expectation(Expectation.Source.HISTORY, best.rateGbps(), best.width()))
        .flatMap(expected -> LinkJudge.shortfall(near.lastKnown(), expected))
        .map(
            finding ->
                finding
                    .at(null, null, cable)
                    .reworded(fact -> fact + "; the last sweep reached neither end"));
  }

  private static Stream<Finding> beforeTheDay(Tables tables, SweepRow last, CableJudge judge) {
    SweepRow first = last;
    for (int i = 1; i < SWEEPS; i++) {
      first = tables.sweeps().before(first).orElse(first);
    }
    Instant day = last.time().minus(CounterJudge.MEMORY);
    if (!first.time().isBefore(day)) {
      return Stream.empty();
    }
    return judge
        .rises(tables.cables().stepsBetweenSwitches(first.time(), day), day::isAfter)
        .stream()
        .map(EarlierFaults::aged);
  }

  static Finding aged(Finding errors) {
    return errors.asWarning("that was over a day before the last sweep");
  }
}
