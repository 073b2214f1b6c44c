package io.bhealth.report;

import io.bhealth.judge.Span;
import io.bhealth.judge.suspects.ClosureJudge;
import io.bhealth.judge.suspects.Days;
import io.bhealth.judge.suspects.EndJudge;
import io.bhealth.judge.suspects.ExitJudge;
import io.bhealth.judge.suspects.HostJob;
import io.bhealth.judge.suspects.Sign;
import io.bhealth.judge.suspects.Subject;
import io.bhealth.judge.suspects.Suspect;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.Recurrences;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Ranks the hosts and cables that keep turning up. */
public final class SuspectsQuery {
  @Internal public static final Duration USUAL_WINDOW = Duration.ofDays(30);

  private static final Duration SHORT_WINDOW = Duration.ofDays(7).minusMinutes(1);

  private final Tables tables;
  private final Limits limits;
  private final Instant since;
  private final Instant until;
  private final Instant now;
  private final Recurrences recurrences;

  public SuspectsQuery(Tables tables, Limits limits, Instant since, Instant now) {
    this(tables, limits, since, Span.OPEN, now);
  }

  /** Without the evidence that came after some time. */
  @Internal
  public SuspectsQuery(Tables tables, Limits limits, Instant since, Instant until, Instant now) {
    this.tables = tables;
    this.limits = limits;
    this.since = since;
    this.until = until;
    this.now = until.isBefore(now) ? until : now;
    this.recurrences = tables.recurrences().until(until);
  }

  /** What to say of a window that is too short. */
  @Internal
  public static Optional<String> caveat(Instant since, Instant now) {
    return since.isAfter(now.minus(SHORT_WINDOW))
        ? Optional.of("a suspect needs evidence on several days, so under a week shows little")
        : Optional.empty();
  }

  /** The first so many, the most suspect first. */
  public List<SuspectReport> list(int limit) {
    List<String> hosts = recurrences.hostsHeard(since);
    EndHistories ends = new EndHistories(recurrences, limits, hosts, since);
    List<Sign> signs =
        new ArrayList<>(EndJudge.signs(ends.load(), Days.of(now), ends::watchedDays));
    signs.addAll(ClosureJudge.signs(recurrences.closures(since)));
    signs.addAll(SourceSigns.of(tables, limits, hosts, new Span(since, until), now));
    signs.addAll(ExitJudge.signs(exitCandidates(), Math.max(1, hosts.size())));
    List<SuspectReport> reports = new ArrayList<>();
    for (Suspect suspect : Suspect.ranked(signs).stream().limit(limit).toList()) {
      reports.add(report(reports.size() + 1, suspect));
    }
    return reports;
  }

  /** Lazy, so that only the jobs of hosts that turn out unlikely stay in memory. */
  private Stream<ExitJudge.Candidate> exitCandidates() {
    return tables.jobEndings().ratesElsewhere(since, until).entrySet().stream()
        .map(
            host ->
                new ExitJudge.Candidate(
                    host.getKey(),
                    tables.jobEndings().on(host.getKey(), since).stream()
                        .filter(job -> !job.end().isAfter(until))
                        .toList(),
                    host.getValue()));
  }

  private SuspectReport report(int rank, Suspect suspect) {
    List<HostJob> ran =
        jobsAt(suspect.subject()).stream().filter(job -> !job.start().isAfter(until)).toList();
    List<HostJob> touched =
        ran.stream()
            .filter(job -> suspect.signs().stream().anyMatch(sign -> touches(sign, job)))
            .toList();
    boolean unknown =
        touched.isEmpty()
            ? ran.isEmpty() && suspect.subject() instanceof Subject.Wire
            : touched.stream().allMatch(job -> job.slots() == 0);
    double slotHours = touched.stream().mapToDouble(job -> job.slots() * hoursInWindow(job)).sum();
    return new SuspectReport(
        rank, suspect, since, now, touched.size(), unknown ? null : Math.round(slotHours));
  }

  private List<HostJob> jobsAt(Subject subject) {
    if (subject instanceof Subject.Wire wire) {
      SwitchPort far = wire.cable().farSwitch();
      return far == null
          ? List.of()
          : Stream.of(wire.cable().switchPort(), far)
              .flatMap(port -> tables.jobEndings().leaving(port.guid(), since).stream())
              .distinct()
              .toList();
    }
    return tables.jobEndings().on(subject.name(), since);
  }

  private static boolean touches(Sign sign, HostJob job) {
    if (sign.kind() == Sign.Kind.EXITS) {
      return job.exited();
    }
    SortedSet<LocalDate> later = new TreeSet<>(sign.days()).tailSet(Days.of(job.start()));
    return !later.isEmpty() && !later.first().isAfter(Days.of(job.end()));
  }

  private double hoursInWindow(HostJob job) {
    Instant start = job.start().isBefore(since) ? since : job.start();
    Instant end = job.end().isAfter(until) ? until : job.end();
    return (double) Math.max(0, Duration.between(start, end).toSeconds()) / 3600;
  }
}
