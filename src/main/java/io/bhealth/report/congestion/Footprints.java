package io.bhealth.report.congestion;

import io.bhealth.congestion.Footprint;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.SwitchPath;
import io.bhealth.model.Delta;
import io.bhealth.model.PortWindow;
import io.bhealth.model.fabric.NoticeReading;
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
  /** What RoCE drivers call the notices that slowed a sender down. */
  private static final List<String> HANDLED = List.of("rp_cnp_handled", "cnpHandled");

  private Footprints() {}

  static Footprint of(Tables tables, Dispatch dispatch, SwitchPath path) {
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
        wasThrottled(tables, dispatch));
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

  private static boolean wasThrottled(Tables tables, Dispatch dispatch) {
    List<PortWindow> ports = dispatch.runs().stream().flatMap(run -> run.ports().stream()).toList();
    if (ports.stream()
        .anyMatch(
            port ->
                HANDLED.stream()
                    .anyMatch(
                        name -> port.deltas().getOrDefault(name, Delta.UNKNOWN).amount() > 0))) {
      return true;
    }
    List<String> guids =
        ports.stream().flatMap(port -> Stream.ofNullable(port.status().guid())).toList();
    return tables.noticeSteps().exist()
        && tables.noticeSteps().during(guids, dispatch.start(), dispatch.end()).values().stream()
            .anyMatch(step -> step.delta(NoticeReading.CNP_HANDLED).amount() > 0);
  }
}
