package io.bhealth.report;

import io.bhealth.closing.ClosureNote;
import io.bhealth.evaluator.JobFindings;
import io.bhealth.evaluator.StoppedAgents;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.NaturalOrder;
import io.bhealth.store.HostRow;
import io.bhealth.store.JobRow;
import io.bhealth.store.JobSummaries.Touch;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a job by its id, with its stored findings. */
public final class JobQuery {
  private final Tables tables;
  private final JobJudge judge;
  private final Instant now;
  private final JobDecisions decisions;

  public JobQuery(Tables tables, JobJudge judge, Instant now) {
    this.tables = tables;
    this.judge = judge;
    this.now = now;
    this.decisions = new JobDecisions(tables);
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
                    decisions.withOpenings(decisions.onElements(array, rows)).stream()
                        .map(
                            decision ->
                                viewer.shown(decision, JobDecisions.elementIn(decision, id)))
                        .toList(),
                    standings(failing(array.findings().stream().map(Touch::finding)))));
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
          decisions.naming(id, use).stream()
              .filter(decision -> !reused || !decision.time().isBefore(use.firstTime()))
              .toList();
      boolean earlierUse = !runs.isEmpty();
      for (Dispatch dispatch : judged.dispatches()) {
        // The latest run also tells what became of a host that refused an earlier one.
        List<Decision> own =
            new ArrayList<>(runs.isEmpty() ? naming : JobDecisions.onHostsOf(dispatch, naming));
        own.addAll(decisions.onUnnamedFaults(dispatch));
        runs.add(
            new JobRun(
                viewer.shown(withSilence(dispatch)),
                decisions.withOpenings(own).stream()
                    .map(decision -> viewer.shown(decision, id))
                    .toList(),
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
