package io.bhealth.judge;

import io.bhealth.model.Attribution;
import io.bhealth.model.Bearing;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortId;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Severity;
import io.bhealth.model.Unmeasured;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Judges one run on one host: its links in any sample, and its counters inside its window. */
final class RunJudge {
  /** The counters that every InfiniBand port has, and without which it cannot be called clean. */
  private static final List<String> ESSENTIAL =
      Counter.catalogue().stream()
          .filter(counter -> counter.role().canClose())
          .map(Counter::name)
          .toList();

  private final CounterJudge counters;
  private final WaitJudge waits;
  private final Set<String> excluded;

  private final @Nullable LinkPolicy rules;

  RunJudge(Limits limits, Set<String> excluded, @Nullable LinkPolicy rules) {
    this.rules = rules;
    this.counters = new CounterJudge(limits);
    this.waits = new WaitJudge(limits);
    this.excluded = excluded;
  }

  List<Finding> judge(HostRun run) {
    List<Finding> findings = new ArrayList<>();
    gap(run).ifPresent(findings::add);
    RunWindow window = run.window();
    if (window == null) {
      return findings;
    }
    Instant from = window.start().onClockOf(window.end());
    Duration length = window.length();
    for (PortWindow port : run.ports()) {
      links(run.host(), port).forEach(finding -> findings.add(timed(finding, run, port)));
      port.deltas()
          .forEach(
              (counter, delta) -> {
                if ((delta.amount() > 0 || !run.tallies().isEmpty() || !run.nearby().isEmpty())
                    && counters.judges(counter)) {
                  errors(run, window, port, counter)
                      .or(() -> nearby(run, window, port, counter))
                      .map(port.status()::temper)
                      .ifPresent(findings::add);
                }
              });
      Attribution attribution =
          run.sharedWith().isEmpty() ? Attribution.EXCLUSIVE : Attribution.SHARED;
      waits
          .on(run.host())
          .judge(port.deltas(), from, window.end().time(), port.load(length))
          .forEach(
              finding ->
                  findings.add(
                      finding
                          .at(run.host(), PortId.of(port.status()), null)
                          .inJob(attribution, null)));
      if (run.state() != HostRun.State.NO_END) {
        unmeasured(run.host(), port).ifPresent(findings::add);
      }
    }
    return findings;
  }

  private static Finding timed(Finding state, HostRun run, PortWindow port) {
    return run.detail().changedAtAnEdge().contains(port.name())
        ? state.bearing(
            Bearing.UNSURE,
            "seen only before the job, or within a minute of its start or end, so not surely during it")
        : state;
  }

  private static Optional<Finding> gap(HostRun run) {
    if (run.rebooted().isPresent()) {
      return missed(
          run,
          Unmeasured.REBOOTED,
          (run.surelyRebooted()
                  ? "the host rebooted under the job"
                  : "the host rebooted soon after the job's end, or under it")
              + ", and its last minutes were not measured");
    }
    return switch (run.state()) {
      case REFUSED ->
          Optional.of(
              Finding.of(
                  FindingKind.REFUSED,
                  Severity.WARN,
                  run.host(),
                  null,
                  "refused: " + run.refusal(),
                  "the job was refused here and did not run: " + run.refusal()));
      case NO_START ->
          missed(
              run,
              Unmeasured.NO_START,
              run.isSampled()
                  ? "neither a hook nor a sample recorded the job's start here"
                  : "the job's end was recorded here, but not its start");
      case NO_END -> withoutAnEnd(run);
      case ENDED, RUNNING ->
          run.ports().isEmpty() ? Optional.of(HostJudge.noPorts(run.host())) : Optional.empty();
    };
  }

  private static Optional<Finding> withoutAnEnd(HostRun run) {
    Sampling sampling = run.sampling();
    return switch (sampling == null ? Sampling.Reach.TO_THE_MIDDLE : sampling.reach()) {
      case AWAITED ->
          missed(
              run,
              Unmeasured.NO_SAMPLE_YET,
              "no hook recorded the job's end here, and the host has sent no sample since");
      case SILENT ->
          missed(
              run,
              Unmeasured.SILENT,
              "the host has sent nothing since before the job's end, and may have gone down under it");
      default ->
          missed(
              run,
              Unmeasured.NO_END,
              run.isSampled()
                  ? "nothing tells when the job ended here"
                  : "the job's start was recorded here, but not its end");
    };
  }

  private static Optional<Finding> missed(HostRun run, Unmeasured reason, String message) {
    return Optional.of(reason.finding(run.host(), null, message));
  }

  /**
   * A rule counts if it was in force during the run and the link falls short today too. So a rule
   * for new hardware condemns no earlier job, and a mistaken one is undone with its findings.
   */
  private boolean stillFallsShort(String host, PortStatus port, FindingKind kind) {
    return rules == null
        || ExpectedLinks.resolve(host, List.of(port), List.of(), rules).stream()
            .anyMatch(
                today ->
                    today.name().equals(port.name())
                        && LinkJudge.judge(host, today).stream()
                            .anyMatch(fault -> fault.isState() && fault.kind() == kind));
  }

  private List<Finding> links(String host, PortWindow port) {
    List<Finding> findings = LinkJudge.judge(host, port.status());
    findings.removeIf(
        finding -> finding.isState() && !stillFallsShort(host, port.status(), finding.kind()));
    if (findings.isEmpty()) {
      return findings;
    }
    boolean faultAtStart =
        LinkJudge.judge(host, port.status().withLink(port.linkAtStart(), null)).stream()
            .anyMatch(fault -> fault.kind().isLinkState());
    Boolean before = port.linkAtStart().state() == LinkState.UNKNOWN ? null : faultAtStart;
    return findings.stream()
        .map(finding -> finding.kind().isLinkState() ? finding.inJob(null, before) : finding)
        .toList();
  }

  /** Of a host's own samples, the steps that lie within the job speak first. */
  private Optional<Finding> errors(HostRun run, RunWindow window, PortWindow port, String counter) {
    Optional<Finding> all = ofTheWindow(run, window, port, counter);
    Sampling sampling = run.sampling();
    if (all.isEmpty() || sampling == null || !run.isSampled()) {
      return all;
    }
    return of(sampling.detail().inside(), port, counter).stream()
        .findFirst()
        .flatMap(inside -> judge(run, window, port, inside))
        .filter(inside -> inside.severity() == all.get().severity())
        .map(
            inside ->
                inside.bearing(Bearing.DIRECT, "counted between the host's samples during the job"))
        .or(
            () ->
                all.map(
                    touching ->
                        touching.bearing(
                            Bearing.UNSURE,
                            "counted between the host's samples, so not surely during the job")));
  }

  private Optional<Finding> nearby(HostRun run, RunWindow window, PortWindow port, String counter) {
    return of(Tally.plus(List.of(), run.nearby()), port, counter).stream()
        .findFirst()
        .flatMap(tally -> judge(run, window, port, tally))
        .map(
            finding ->
                finding
                    .inJob(
                        finding.attribution() == Attribution.SHARED ? Attribution.SHARED : null,
                        null)
                    .bearing(
                        Bearing.UNSURE,
                        Counter.isPeriodic(counter)
                            ? "counted between two runs of ethtool, so not surely during the job"
                            : "counted just before or after the job, which met "
                                + port.deltas().getOrDefault(counter, Delta.UNKNOWN).amount()
                                + " more"));
  }

  private static List<Tally> of(List<Tally> tallies, PortWindow port, String counter) {
    return tallies.stream()
        .filter(tally -> tally.port().equals(port.name()) && tally.counter().equals(counter))
        .toList();
  }

  private Optional<Finding> ofTheWindow(
      HostRun run, RunWindow window, PortWindow port, String counter) {
    Delta delta = port.deltas().getOrDefault(counter, Delta.UNKNOWN);
    List<Tally> placed = of(run.tallies(), port, counter);
    // The records that would place this part in time were lost.
    long unplaced = delta.amount() - placed.stream().mapToLong(Tally::amount).sum();
    Rise rest =
        new Rise(
            port.name(), counter, unplaced, false, window.start(), window.end(), null, List.of());
    List<Tally> all =
        unplaced > 0 && !Counter.isPeriodic(counter) ? Tally.plus(placed, List.of(rest)) : placed;
    return all.isEmpty() ? Optional.empty() : judge(run, window, port, all.get(0));
  }

  private Optional<Finding> judge(HostRun run, RunWindow window, PortWindow port, Tally tally) {
    String counter = tally.counter();
    Delta delta = port.deltas().getOrDefault(counter, Delta.UNKNOWN);
    boolean shared =
        (!window.sharedWith().isEmpty()
                && (port.sharedErrors().containsKey(counter)
                    || tally.shared()
                    || run.isSampled()
                    // Other jobs come and go between two runs of a program.
                    || Counter.isPeriodic(counter)))
            || run.guests().stream()
                .anyMatch(guest -> guest.time().overlaps(tally.from().time(), tally.to().time()));
    return counters
        .on(run.host())
        .judge(
            tally,
            window.end(),
            delta.certainty() != Delta.Certainty.EXACT,
            port.load(window.length()))
        .map(
            finding ->
                finding
                    .at(run.host(), PortId.of(port.status()), null)
                    .inJob(
                        shared ? Attribution.SHARED : Attribution.EXCLUSIVE,
                        run.isSampled()
                            ? null
                            : run.risesBefore().stream()
                                .anyMatch(
                                    rise ->
                                        rise.port().equals(port.name())
                                            && rise.counter().equals(counter))));
  }

  private Optional<Finding> unmeasured(String host, PortWindow port) {
    if (!port.status().link().state().isUp()) {
      return Optional.empty();
    }
    Set<String> unknown = new HashSet<>();
    if (port.status().infiniband()) {
      for (String counter : ESSENTIAL) {
        if (!port.deltas().containsKey(counter)) {
          unknown.add(counter);
        }
      }
    }
    if (!port.isFreeOfErrors()) {
      port.deltas()
          .forEach(
              (counter, delta) -> {
                if (!delta.isKnown() && Counter.isNeeded(counter)) {
                  unknown.add(counter);
                }
              });
    }
    unknown.removeAll(excluded);
    if (unknown.isEmpty() && !port.deltas().isEmpty()) {
      return Optional.empty();
    }
    String message =
        port.deltas().isEmpty()
            ? "the port has no counters that could be read"
            : "saturated or unreadable, so unknown: " + String.join(", ", new TreeSet<>(unknown));
    return Optional.of(Unmeasured.BLIND_COUNTERS.finding(host, PortId.of(port.status()), message));
  }
}
