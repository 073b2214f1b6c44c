package io.bhealth.judge;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostNames;
import io.bhealth.model.LsfJob;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Severity;
import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the links of a parallel job that were up and should have carried it: one rail that lay idle
 * beside busy ones, or all rails while storage was busy, as when a library falls back to TCP. The
 * first host often does a job's I/O alone, so its traffic proves little.
 */
final class RailJudge {
  private static final double BUSY = 0.05;

  /** Until then, a job may only be reading its input. */
  private static final Duration STARTING = Duration.ofMinutes(2);

  /** Enough to tell, however wide the job is. */
  private static final int MOST_PEERS = 64;

  private final List<HostRun> runs;
  private final HostNames first;

  private RailJudge(List<HostRun> runs, HostNames first) {
    this.runs = runs;
    this.first = first;
  }

  static List<Finding> judge(List<HostRun> all, @Nullable LsfJob lsf) {
    List<HostRun> runs =
        all.stream()
            .filter(
                run ->
                    run.ports().size() > 1
                        && (run.state() == HostRun.State.ENDED
                            || run.length().compareTo(STARTING) > 0))
            .toList();
    if (runs.size() < 2) {
      return List.of();
    }
    RailJudge judge =
        new RailJudge(
            runs,
            new HostNames(
                lsf == null || lsf.hosts().isEmpty()
                    ? List.of(runs.get(0).host())
                    : lsf.hosts().keySet().stream().limit(1).toList()));
    return runs.size() == all.size() && judge.hasFallenBack()
        ? judge.allRails()
        : runs.stream().flatMap(judge::idleRails).toList();
  }

  private boolean hasFallenBack() {
    return runs.stream()
            .allMatch(run -> Rails.forCompute(run).stream().allMatch(port -> isIdle(run, port)))
        && isMost(
            runs.stream()
                .filter(run -> !isFirst(run))
                .map(run -> run.ownsItsTraffic() && storageLoad(run) >= Traffic.IDLE_SHARE)
                .toList());
  }

  private List<Finding> allRails() {
    return runs.stream()
        .map(
            run ->
                finding(
                    run,
                    null,
                    "all compute rails idle, as after a fallback to TCP",
                    "its "
                        + Words.count(Rails.forCompute(run).size(), "compute rail")
                        + " carried nothing in "
                        + Words.duration(run.length())
                        + ", like those of the job's other hosts, while its slower ports ran "
                        + Words.load(storageLoad(run))
                        + "; the job may have fallen back to TCP"))
        .toList();
  }

  private Stream<Finding> idleRails(HostRun run) {
    List<PortWindow> rails = Rails.forCompute(run);
    long busy = rails.stream().filter(port -> load(run, port) >= BUSY).count();
    return busy == 0
        ? Stream.empty()
        : rails.stream()
            .filter(port -> isIdle(run, port))
            .flatMap(port -> besideBusyPeers(run, port, busy).stream());
  }

  private Optional<Finding> besideBusyPeers(HostRun run, PortWindow port, long busyRails) {
    // A lone other port may be for storage, which the first host alone may use.
    List<Double> loads =
        runs.stream()
            .filter(
                other ->
                    !other.host().equals(run.host())
                        && other.ownsItsTraffic()
                        && (busyRails > 1 || !isFirst(other)))
            .limit(MOST_PEERS)
            .flatMap(other -> Rails.like(port, run, other).stream().map(like -> load(other, like)))
            .toList();
    if (!isMost(loads.stream().map(load -> load >= BUSY).toList())) {
      return Optional.empty();
    }
    List<Double> busy = loads.stream().filter(load -> load >= BUSY).sorted().toList();
    String least = Words.percent(busy.get(0));
    String most = Words.percent(busy.get(busy.size() - 1));
    String range = least.equals(most) ? most : least + " to " + most;
    return Optional.of(
        finding(
            run,
            PortId.of(port.status()),
            "idle beside peers at " + range,
            "the link was up and carried nothing in "
                + Words.duration(run.length())
                + ", while that rail ran at "
                + range
                + " load on "
                + Words.count(busy.size(), "other host")));
  }

  private boolean isFirst(HostRun run) {
    return first.find(run.host()).isPresent();
  }

  private static boolean isMost(List<Boolean> answers) {
    return 2 * answers.stream().filter(yes -> yes).count() > answers.size();
  }

  private static boolean isIdle(HostRun run, PortWindow port) {
    return port.status().link().state().isUp() && Traffic.isIdle(port.load(run.length()));
  }

  private static double storageLoad(HostRun run) {
    List<PortName> rails = Rails.forCompute(run).stream().map(PortWindow::name).toList();
    return run.ports().stream()
        .filter(port -> !rails.contains(port.name()))
        .mapToDouble(port -> load(run, port))
        .max()
        .orElse(0);
  }

  private static double load(HostRun run, PortWindow port) {
    return Objects.requireNonNullElse(port.load(run.length()), 0.0);
  }

  private static Finding finding(
      HostRun run, @Nullable PortId port, String summary, String message) {
    return Finding.of(FindingKind.UNUSED_LINK, Severity.WARN, run.host(), port, summary, message);
  }
}
