package io.bhealth.report;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.Span;
import io.bhealth.model.Decision;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.store.JobRow;
import io.bhealth.store.JobSummaries.Touch;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds the decisions that bear on a job or an array. */
final class JobDecisions {
  /** How far from a job's records a decision that names its id can still be about it. */
  private static final Duration REACH = Duration.ofDays(1);

  /** How long after a sweep a decision on a link's state can follow. */
  private static final Duration DECIDING = Duration.ofHours(1);

  private final Tables tables;

  JobDecisions(Tables tables) {
    this.tables = tables;
  }

  /** The decisions that name an element, or that were taken on a fault which one met. */
  List<Decision> onElements(JobAnswer.Array array, List<JobRow> rows) {
    Map<String, List<Touch>> met =
        array.findings().stream()
            .filter(touch -> touch.finding().host() != null)
            .collect(Collectors.groupingBy(touch -> requireNonNull(touch.finding().host())));
    Set<String> hosts = new TreeSet<>(met.keySet());
    hosts.addAll(tables.jobSummaries().hostsWithFindings(array.id()));
    if (hosts.isEmpty()) {
      return List.of();
    }
    Instant start = array.start();
    // An element that was refused, and ran later, began before its summary does.
    Instant began =
        rows.stream()
            .filter(row -> !row.lastTime().isBefore(start))
            .map(JobRow::firstTime)
            .min(Comparator.naturalOrder())
            .orElse(start);
    Span near =
        new Span(began.minus(REACH), array.isRunning() ? Span.OPEN : array.end().plus(REACH));
    Set<JobId> elements = array.elements().stream().map(JobSummary::id).collect(Collectors.toSet());
    return tables
        .decisions()
        .since(near.start(), String.join(",", hosts), Integer.MAX_VALUE)
        .stream()
        .filter(decision -> near.contains(decision.time()))
        .filter(
            decision ->
                decision.jobs().stream().anyMatch(elements::contains)
                    || met.getOrDefault(decision.host(), List.of()).stream()
                        .anyMatch(touch -> isOn(touch, decision)))
        .toList();
  }

  private static boolean isOn(Touch touch, Decision decision) {
    JobSummary job = touch.job();
    Span span = new Span(job.start(), job.running() ? Span.OPEN : job.end());
    return !decision.time().isBefore(span.start())
        && decision.findings().stream()
            .anyMatch(cause -> isSameFault(touch.finding(), cause, decision, span));
  }

  static JobId elementIn(Decision decision, JobId array) {
    return decision.jobs().stream().filter(job -> job.id() == array.id()).findFirst().orElse(array);
  }

  static List<Decision> onHostsOf(Dispatch dispatch, List<Decision> decisions) {
    Set<String> hosts = dispatch.runs().stream().map(HostRun::host).collect(Collectors.toSet());
    return decisions.stream().filter(decision -> hosts.contains(decision.host())).toList();
  }

  List<Decision> naming(JobId id, JobRow use) {
    // Records carry their hosts' clocks, and decisions the poller's.
    List<Instant> times = List.of(use.firstTime(), use.lastTime(), use.received());
    return tables
        .decisions()
        .naming(id, Collections.min(times).minus(REACH), Collections.max(times).plus(REACH));
  }

  /**
   * A sweep knows no jobs, nor does a host without hooks. A decision on their evidence is matched
   * by place and time.
   */
  List<Decision> onUnnamedFaults(Dispatch dispatch) {
    Set<String> sampled =
        dispatch.runs().stream()
            .filter(HostRun::isSampled)
            .map(HostRun::host)
            .collect(Collectors.toSet());
    Span span = Span.of(dispatch.runs());
    List<Decision> decisions = new ArrayList<>();
    for (Finding met : dispatch.findings()) {
      if (met.host() != null && (met.cable() != null || sampled.contains(met.host()))) {
        tables.decisions().since(span.start(), met.host(), Integer.MAX_VALUE).stream()
            .filter(
                decision ->
                    decision.findings().stream()
                        .anyMatch(cause -> isSameFault(met, cause, decision, span)))
            .forEach(decisions::add);
      }
    }
    return decisions;
  }

  private static boolean isSameFault(Finding met, Finding cause, Decision decision, Span job) {
    Evidence rise = cause.evidence();
    return cause.kind() == met.kind()
        && Objects.equals(cause.cable(), met.cable())
        && (rise == null
            ? !decision.time().minus(DECIDING).isAfter(job.end())
            : job.overlaps(rise.from(), rise.to()));
  }

  List<Decision> withOpenings(List<Decision> own) {
    List<Decision> decisions = new ArrayList<>(own);
    for (Decision decision : own) {
      if (decision.action() == Decision.Action.CLOSE) {
        tables.decisions().since(decision.time(), decision.host(), Integer.MAX_VALUE).stream()
            .dropWhile(other -> !other.equals(decision))
            .filter(later -> later.action() == Decision.Action.OPEN)
            .findFirst()
            .ifPresent(decisions::add);
      }
    }
    return decisions.stream().distinct().sorted(Comparator.comparing(Decision::time)).toList();
  }
}
