package io.bhealth.report;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.ClosureNote;
import io.bhealth.evaluator.JobFindings;
import io.bhealth.evaluator.StoppedAgents;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.JobJudge;
import io.bhealth.judge.Span;
import io.bhealth.model.Decision;
import io.bhealth.model.Evidence;
import io.bhealth.model.Exemption;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.NaturalOrder;
import io.bhealth.store.HostRow;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a job by its id, with its stored findings. */
public final class JobQuery {
  /** How far from a job's records a decision that names its id can still be about it. */
  private static final Duration REACH = Duration.ofDays(1);

  /** How long after a sweep a decision on a link's state can follow. */
  private static final Duration DECIDING = Duration.ofHours(1);

  private final Tables tables;
  private final JobJudge judge;
  private final Instant now;

  public JobQuery(Tables tables, JobJudge judge, Instant now) {
    this.tables = tables;
    this.judge = judge;
    this.now = now;
  }

  /** An id without an index names an array, if an array was the last to use it. */
  public JobAnswer find(JobId id) {
    return find(id, Viewer.ADMINISTRATOR);
  }

  /** To a user, someone else's job is as one that does not exist. */
  @Internal
  public JobAnswer find(JobId id, Viewer viewer) {
    List<JobRow> rows =
        (id.index() == 0 ? tables.jobs().elements(id.id()) : tables.jobs().uses(id))
            .stream().filter(viewer::sees).toList();
    if (rows.isEmpty()) {
      return new JobAnswer.None(
          viewer.seesAll()
              ? "no host has sent a record of job " + id
              : "job "
                  + id
                  + " is not known as one of "
                  + viewer.user()
                  + "'s; a job that has just started takes a few seconds");
    }
    List<JobRow> uses = rows.stream().filter(row -> row.id().equals(id)).toList();
    JobRow newest = Collections.max(rows, Comparator.comparing(JobRow::firstTime));
    if (newest.id().equals(id)) {
      return single(id, uses, viewer)
          .or(() -> array(id, rows, viewer))
          .orElseGet(() -> nothingGenuine(id));
    }
    return array(id, rows, viewer)
        .or(() -> single(id, uses, viewer))
        .orElseGet(() -> nothingGenuine(id));
  }

  private static JobAnswer nothingGenuine(JobId id) {
    return new JobAnswer.None(
        "every record of job "
            + id
            + " was set aside: the user who ran the hook does not own that job, and is not in lsf.hook_users");
  }

  private Optional<JobAnswer> array(JobId id, List<JobRow> rows, Viewer viewer) {
    return new ArrayQuery(tables, judge)
        .sumUp(id.id(), id.index() == 0 ? rows : List.of())
        .map(
            array ->
                array.with(
                    withOpenings(onElements(array, rows)).stream()
                        .map(decision -> viewer.shown(decision, elementIn(decision, id)))
                        .toList(),
                    standings(failing(array.findings().stream().map(Touch::finding)))));
  }

  /** The decisions that name an element, or that were taken on a fault which one met. */
  private List<Decision> onElements(JobAnswer.Array array, List<JobRow> rows) {
    Map<String, List<Touch>> met =
        array.findings().stream()
            .filter(touch -> touch.finding().host() != null)
            .collect(Collectors.groupingBy(touch -> requireNonNull(touch.finding().host())));
    Set<String> hosts = new TreeSet<>(met.keySet());
    hosts.addAll(tables.jobSummaries().hostsWithFindings(array.id()));
    if (hosts.isEmpty()) {
      return List.of();
    }
    // An element that was refused, and ran later, began before its summary does.
    Instant began =
        rows.stream()
            .filter(row -> !row.lastTime().isBefore(array.start()))
            .map(JobRow::firstTime)
            .min(Comparator.naturalOrder())
            .orElse(array.start());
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

  private static JobId elementIn(Decision decision, JobId array) {
    return decision.jobs().stream().filter(job -> job.id() == array.id()).findFirst().orElse(array);
  }

  private Optional<JobAnswer> single(JobId id, List<JobRow> uses, Viewer viewer) {
    List<JobRun> runs = new ArrayList<>();
    for (JobRow use : uses) {
      if (use.detailExpired() && runs.isEmpty()) {
        Optional<JobAnswer> stored = tables.expiry().summaryOf(use).map(JobAnswer.Expired::new);
        if (stored.isPresent()) {
          return stored;
        }
      }
      JobFindings.Judged judged = JobFindings.read(tables, use, judge);
      // Of an id that was used again, what was decided before this use is about the one before.
      boolean reused = uses.indexOf(use) < uses.size() - 1;
      List<Decision> naming =
          naming(id, use).stream()
              .filter(decision -> !reused || !decision.time().isBefore(use.firstTime()))
              .toList();
      boolean earlierUse = !runs.isEmpty();
      for (Dispatch dispatch : judged.dispatches()) {
        // The latest run also tells what became of a host that refused an earlier one.
        List<Decision> own = new ArrayList<>(runs.isEmpty() ? naming : onHostsOf(dispatch, naming));
        own.addAll(onUnnamedFaults(dispatch));
        runs.add(
            new JobRun(
                viewer.shown(withSilence(dispatch)),
                withOpenings(own).stream().map(decision -> viewer.shown(decision, id)).toList(),
                judged.setAside(),
                earlierUse,
                Seen.of(tables, dispatch),
                tables.noticeSteps().of(dispatch.runs())));
      }
    }
    if (runs.isEmpty()) {
      return Optional.empty();
    }
    JobRun latest = runs.remove(0);
    return Optional.of(new JobAnswer.Single(latest, runs, failingHosts(latest)));
  }

  /** As for hosts, silence is added as findings are read. */
  private Dispatch withSilence(Dispatch dispatch) {
    if (!dispatch.isRunning() || StoppedAgents.count(tables) == 0) {
      return dispatch;
    }
    Function<HostRow, Optional<Finding>> stopped = StoppedAgents.read(tables, now);
    List<Finding> findings = new ArrayList<>(dispatch.findings());
    tables
        .hosts()
        .findAll(dispatch.runs().stream().map(HostRun::host).toList())
        .forEach(host -> stopped.apply(host).ifPresent(findings::add));
    findings.sort(Finding::weightiestFirst);
    return new Dispatch(
        dispatch.id(),
        dispatch.lsf(),
        dispatch.verdict(),
        findings,
        dispatch.runs(),
        dispatch.missingHosts());
  }

  private static List<Decision> onHostsOf(Dispatch dispatch, List<Decision> decisions) {
    Set<String> hosts = dispatch.runs().stream().map(HostRun::host).collect(Collectors.toSet());
    return decisions.stream().filter(decision -> hosts.contains(decision.host())).toList();
  }

  private List<Decision> naming(JobId id, JobRow use) {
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
  private List<Decision> onUnnamedFaults(Dispatch dispatch) {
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

  private List<Decision> withOpenings(List<Decision> own) {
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

  private Map<String, HostStanding> failingHosts(JobRun run) {
    return standings(
        Stream.concat(
            failing(run.dispatch().findings().stream()),
            run.refusals().stream().map(HostRun::host)));
  }

  private static Stream<String> failing(Stream<Finding> findings) {
    return findings.filter(Finding::isFailure).map(Finding::host).filter(Objects::nonNull);
  }

  private Map<String, HostStanding> standings(Stream<String> hosts) {
    List<Exemption> exemptions = tables.exemptions().inForce(now);
    Map<String, HostStanding> standings = new TreeMap<>(NaturalOrder::compare);
    hosts
        .distinct()
        .flatMap(host -> tables.hosts().find(host).stream())
        .forEach(
            row ->
                standings.put(row.name(), HostStanding.of(row, ClosureNote.NONE, exemptions, now)));
    return standings;
  }
}
