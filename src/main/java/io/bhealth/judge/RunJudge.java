package io.bhealth.judge;

import io.bhealth.model.Attribution;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortId;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Judges one run on one host: its links in any sample, and its counters inside its window. */
final class RunJudge {
  /** The counters that every InfiniBand port has, and without which it cannot be called clean. */
  private static final List<String> ESSENTIAL =
      Counter.catalogue().stream()
          .filter(
              counter ->
                  counter.role() == Counter.Role.PHYSICAL || counter.role() == Counter.Role.FLAP)
          .map(Counter::name)
          .toList();

  private final CounterJudge counters;
  private final WaitJudge waits;
  private final Set<String> excluded;

  RunJudge(Limits limits, Set<String> excluded) {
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
      findings.addAll(links(run.host(), port));
      if (!port.isFreeOfErrors() || !run.rises().isEmpty()) {
        for (String counter : port.deltas().keySet()) {
          if (Counter.roleOf(counter).isError()) {
            errors(run, window, port, counter).ifPresent(findings::add);
          }
        }
      }
      Attribution attribution =
          window.sharedWith().isEmpty() ? Attribution.EXCLUSIVE : Attribution.SHARED;
      waits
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

  private static Optional<Finding> gap(HostRun run) {
    return switch (run.state()) {
      case REFUSED ->
          missed(run, "refused", "the job was refused here and did not run: " + run.refusal());
      case NO_START ->
          missed(run, "no start", "the job's end was recorded here, but not its start");
      case NO_END -> missed(run, "no end", "the job's start was recorded here, but not its end");
      case ENDED, RUNNING ->
          run.ports().isEmpty()
              ? missed(run, "no ports", "the host has no port that is up or expected to be")
              : Optional.empty();
    };
  }

  private static Optional<Finding> missed(HostRun run, String summary, String message) {
    return Optional.of(
        Finding.of(FindingKind.UNMEASURED, Severity.WARN, run.host(), null, summary, message));
  }

  private static List<Finding> links(String host, PortWindow port) {
    List<Finding> findings = LinkJudge.judge(host, port.status());
    if (findings.isEmpty()) {
      return findings;
    }
    boolean faultAtStart =
        LinkJudge.judge(host, port.status().withLink(port.linkAtStart(), null)).stream()
            .anyMatch(Finding::isFailure);
    Boolean before = port.linkAtStart().state() == LinkState.UNKNOWN ? null : faultAtStart;
    return findings.stream()
        .map(finding -> finding.kind().isLinkState() ? finding.inJob(null, before) : finding)
        .toList();
  }

  private Optional<Finding> errors(HostRun run, RunWindow window, PortWindow port, String counter) {
    Predicate<Rise> ofThisCounter =
        rise -> rise.port().equals(port.name()) && rise.counter().equals(counter);
    Delta delta = port.deltas().getOrDefault(counter, Delta.UNKNOWN);
    List<Rise> series = new ArrayList<>(run.rises().stream().filter(ofThisCounter).toList());
    long placed = series.stream().mapToLong(Rise::amount).sum();
    long amount = Math.max(placed, delta.amount());
    if (amount == 0) {
      return Optional.empty();
    }
    Double load = port.load(window.length());
    if (amount > placed) {
      // The records that would place this part in time were lost.
      series.add(
          new Rise(
              port.name(),
              counter,
              amount - placed,
              false,
              window.start(),
              window.end(),
              load,
              List.of()));
    }
    // Whether a link was idle is a question about the job, not about one minute of it.
    series.replaceAll(
        rise ->
            new Rise(
                rise.port(),
                counter,
                rise.amount(),
                rise.lowerBound(),
                rise.from(),
                rise.to(),
                load,
                rise.runs()));
    Instant from =
        series.stream()
            .map(rise -> rise.from().onClockOf(window.end()))
            .min(Comparator.naturalOrder())
            .orElseThrow();
    Instant to =
        series.stream()
            .map(rise -> rise.to().onClockOf(window.end()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    boolean lowerBound = delta.certainty() != Delta.Certainty.EXACT;
    boolean shared =
        !window.sharedWith().isEmpty()
            && (port.sharedErrors().containsKey(counter)
                || series.stream().anyMatch(rise -> rise.runs().size() > 1));
    return counters
        .rate(series, window.end(), rise -> true)
        .map(
            rating ->
                rating.finding(
                    run.host(),
                    PortId.of(port.status()),
                    new Evidence(
                        counter, amount, lowerBound, rating.peak().amount(), from, to, load)))
        .map(
            finding ->
                finding.inJob(
                    shared ? Attribution.SHARED : Attribution.EXCLUSIVE,
                    run.risesBefore().stream().anyMatch(ofThisCounter)));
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
                if (!delta.isKnown() && Counter.roleOf(counter).isError()) {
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
            : "pinned or unreadable, so unknown: " + String.join(", ", new TreeSet<>(unknown));
    return Optional.of(
        Finding.of(
            FindingKind.UNMEASURED,
            Severity.WARN,
            host,
            PortId.of(port.status()),
            "counters unknown",
            message));
  }
}
