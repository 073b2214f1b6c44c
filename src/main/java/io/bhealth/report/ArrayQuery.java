package io.bhealth.report;

import io.bhealth.evaluator.JobFindings;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.JobJudge;
import io.bhealth.judge.Span;
import io.bhealth.model.Finding;
import io.bhealth.model.LsfJob;
import io.bhealth.store.JobRow;
import io.bhealth.store.JobSummaries.Touch;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sums up an array from the verdicts that the poller keeps, so that its size hardly matters. */
final class ArrayQuery {
  private static final Duration LONGEST_REQUEUE = Duration.ofDays(7);

  private final Tables tables;
  private final JobJudge judge;

  ArrayQuery(Tables tables, JobJudge judge) {
    this.tables = tables;
    this.judge = judge;
  }

  /** The rows are in order of index, then latest first. */
  Optional<JobAnswer.Array> sumUp(long id, List<JobRow> rows) {
    List<JobRow> current = latestUse(rows);
    if (current.isEmpty()) {
      return Optional.empty();
    }
    Map<Long, JobSummary> summaries = tables.jobSummaries().upToDate(id);
    Map<Long, List<Finding>> stored = tables.jobSummaries().latestFindings(id);
    List<JobSummary> elements = new ArrayList<>();
    List<Touch> findings = new ArrayList<>();
    for (JobRow row : current) {
      JobSummary summary = summaries.get(row.key());
      List<Finding> own = stored.getOrDefault(row.key(), List.of());
      if (summary == null && row.detailExpired()) {
        summary = tables.expiry().summaryOf(row).orElse(null);
      }
      if (summary == null) {
        List<Dispatch> dispatches = JobFindings.read(tables, row, judge).dispatches();
        if (dispatches.isEmpty()) {
          continue;
        }
        summary = JobSummary.of(dispatches);
        own = dispatches.get(Dispatch.mostTelling(dispatches)).findings();
      }
      elements.add(summary);
      for (Finding finding : own) {
        findings.add(new Touch(summary, finding));
      }
    }
    findings.sort(Comparator.comparing(Touch::finding, Finding::weightiestFirst));
    if (elements.isEmpty()) {
      return Optional.empty();
    }
    Span span =
        new Span(
            Collections.min(elements.stream().map(JobSummary::start).toList()),
            Collections.max(elements.stream().map(JobSummary::end).toList()));
    return Optional.of(
        new JobAnswer.Array(
            id,
            elements,
            findings,
            rows.size() - current.size(),
            tables.jobFabric().wasSwept(span)));
  }

  /**
   * Ids wrap, and an earlier array may have had indexes that this one lacks. An index that was used
   * twice shows when each array ran, and the other elements go with the nearer of the two.
   */
  private static List<JobRow> latestUse(List<JobRow> rows) {
    Map<Integer, JobRow> latest = new LinkedHashMap<>();
    Instant boundary = Instant.MIN;
    for (JobRow row : rows) {
      JobRow later = latest.putIfAbsent(row.id().index(), row);
      if (later != null && !mayBeRequeued(row, later)) {
        Instant midway =
            row.firstTime().plus(Duration.between(row.firstTime(), later.firstTime()).dividedBy(2));
        boundary = midway.isAfter(boundary) ? midway : boundary;
      }
    }
    Instant from = boundary;
    return latest.values().stream()
        .filter(row -> row.id().index() > 0 && !row.firstTime().isBefore(from))
        .toList();
  }

  /** An element that ran again hours later is stored as a new use, and is still of this array. */
  private static boolean mayBeRequeued(JobRow earlier, JobRow later) {
    LsfJob first = earlier.lsf();
    LsfJob second = later.lsf();
    return (first == null || second == null || first.user().equals(second.user()))
        && earlier.lastTime().plus(LONGEST_REQUEUE).isAfter(later.firstTime());
  }
}
