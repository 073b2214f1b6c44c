package io.bhealth.report.congestion;

import io.bhealth.congestion.Footprint;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.PortNotices;
import io.bhealth.judge.SwitchPath;
import io.bhealth.model.Delta;
import io.bhealth.model.PortWindow;
import io.bhealth.model.fabric.NoticeReading;
import io.bhealth.model.fabric.NoticeStep;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums up a job for {@link PartJudge}. */
final class Footprints {
  /** What dumps and RoCE drivers call the notices that slowed a sender down. */
  private static final List<String> HANDLED =
      List.of(NoticeReading.CNP_HANDLED, "rp_cnp_handled", "cnpHandled");

  private static final List<String> MARKED =
      List.of(NoticeReading.MARKED_PACKETS, "np_ecn_marked_roce_packets", "RxECNMrkd");

  /** Every busy adapter sees a few. */
  private static final long FEWEST_NOTICES = 1_000;

  private Footprints() {}

  static Footprint of(Tables tables, Dispatch dispatch, SwitchPath path) {
    List<NoticeStep> dumped = dumped(tables, dispatch);
    return new Footprint(
        dispatch.start(),
        // What a running job has done since its last sample is unknown, but it is still there.
        dispatch.isRunning()
            ? Collections.max(List.of(dispatch.end(), lastSweep(tables)))
            : dispatch.end(),
        path.plugs().values().stream()
            .flatMap(Set::stream)
            .map(SwitchPort::end)
            .collect(Collectors.toSet()),
        path.exits(),
        dispatch.hostCount() == 1 || path.routes() == SwitchPath.Routes.KNOWN,
        busyTime(dispatch),
        dispatch.runs().stream().anyMatch(run -> !run.sharedWith().isEmpty()),
        rose(dispatch, dumped, HANDLED),
        rose(dispatch, dumped, MARKED));
  }

  private static Instant lastSweep(Tables tables) {
    return tables.sweeps().latest(1).stream().map(SweepRow::time).findFirst().orElse(Instant.EPOCH);
  }

  private static @Nullable Duration busyTime(Dispatch dispatch) {
    double millis = 0;
    for (HostRun run : dispatch.runs()) {
      if (run.length().isZero()) {
        return null;
      }
      for (PortWindow port : run.ports()) {
        Double load = port.load(run.length());
        if (load == null) {
          return null;
        }
        millis += load * run.length().toMillis();
      }
    }
    return dispatch.missingHosts().isEmpty() ? Duration.ofMillis(Math.round(millis)) : null;
  }

  /** The rises that dumps saw, but for those of which most may belong to another job. */
  private static List<NoticeStep> dumped(Tables tables, Dispatch dispatch) {
    return tables.noticeSteps().of(dispatch.runs()).stream()
        .filter(PortNotices::isMostlyInJob)
        .map(PortNotices::step)
        .toList();
  }

  private static boolean rose(Dispatch dispatch, List<NoticeStep> dumped, List<String> counters) {
    return Stream.concat(
            dispatch.runs().stream().flatMap(run -> run.ports().stream()).map(PortWindow::deltas),
            dumped.stream().map(NoticeStep::deltas))
        .flatMap(deltas -> counters.stream().map(name -> deltas.getOrDefault(name, Delta.UNKNOWN)))
        .anyMatch(rise -> rise.amount() >= FEWEST_NOTICES);
  }
}
