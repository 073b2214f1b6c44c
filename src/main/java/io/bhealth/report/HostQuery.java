package io.bhealth.report;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureNote;
import io.bhealth.evaluator.Contained;
import io.bhealth.evaluator.HostFindings;
import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostHealth;
import io.bhealth.judge.HostJudge;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostIdentity.Presence;
import io.bhealth.model.HostNote;
import io.bhealth.model.IncidentPart;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkChange;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Notice;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Words;
import io.bhealth.store.Facts;
import io.bhealth.store.HostNotes;
import io.bhealth.store.HostRow;
import io.bhealth.store.JobSummaries;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hosts with their stored findings. The judge is for evidence that no poller has seen yet. */
public final class HostQuery {
  private static final Duration HISTORY = Duration.ofDays(7);
  private static final Duration REJECTIONS = Duration.ofDays(7);

  private final Tables tables;
  private final HostJudge judge;
  private final HostFindings findings;
  private final Instant now;
  private final List<Exemption> exemptions;
  private final Map<String, Presence> absences;
  private final Map<String, ClosureNote> notes;
  private final Map<String, List<HostNote>> remarks;

  public HostQuery(Tables tables, HostJudge judge, Instant now) {
    this.tables = tables;
    this.judge = judge;
    this.findings = new HostFindings(tables, judge, now);
    this.now = now;
    this.exemptions = tables.exemptions().inForce(now);
    this.absences = tables.identities().absences();
    this.notes = tables.closureNotes().all();
    this.remarks = new HostNotes(tables).showing();
  }

  /** The hosts that have reported or that LSF lists, those that need attention first. */
  public List<HostSummary> list(Predicate<String> wanted) {
    return listOf(wanted.and(host -> !presenceOf(host).isGone()));
  }

  /** The hosts that have retired or were forgotten, which no other list has. */
  @Internal
  public List<HostSummary> retired(Predicate<String> wanted) {
    return listOf(wanted.and(host -> presenceOf(host).isGone()));
  }

  private Presence presenceOf(String host) {
    return absences.getOrDefault(host, Presence.HERE);
  }

  private List<HostSummary> listOf(Predicate<String> wanted) {
    List<HostRow> rows =
        tables.hosts().all().stream().filter(row -> wanted.test(row.name())).toList();
    Map<String, HostAssessment> judged = findings.read(rows);
    Map<Integer, List<HostSummary>> byUrgency =
        Stream.concat(
                rows.stream()
                    .map(row -> summary(row, requireNonNull(judged.get(row.name())), List.of())),
                KnownHosts.unheard(tables).stream().filter(wanted).map(this::unheard))
            .collect(Collectors.groupingBy(HostQuery::rank, TreeMap::new, Collectors.toList()));
    return byUrgency.values().stream()
        .flatMap(
            hosts ->
                hosts.stream()
                    .sorted(Comparator.comparing(HostSummary::name, NaturalOrder::compare)))
        .toList();
  }

  /**
   * The start of that list.
   *
   * @param hosts at least as many as were asked for, if there are
   * @param moreOk how many were left out, all of them ok
   */
  public record Head(List<HostSummary> hosts, int moreOk) {
    public int total() {
      return hosts.size() + moreOk;
    }
  }

  /** Nothing is left out, whatever the limit. */
  public Head head(Predicate<String> wanted, int limit) {
    return new Head(list(wanted), 0);
  }

  /**
   * Reports on a host that {@link KnownHosts} names.
   *
   * @param since null for the week before its newest sample
   */
  public HostReport report(String name, @Nullable Instant since) {
    HostRow row = tables.hosts().find(name).orElse(null);
    Instant newest = row == null || !row.isHeard() || row.time().isAfter(now) ? now : row.time();
    Instant from = since == null ? newest.minus(HISTORY) : since;
    List<JobSummaries.Touch> jobs =
        new ArrayList<>(
            tables.jobSummaries().touching(name, from, Integer.MAX_VALUE).stream()
                .filter(
                    touch ->
                        touch.finding().kind() != FindingKind.UNMEASURED
                            || Advice.isRefusal(touch.finding()))
                .toList());
    Collections.reverse(jobs);
    HostAssessment judged =
        row == null ? HostAssessment.SOUND : requireNonNull(findings.read(List.of(row)).get(name));
    Set<Finding> damage = new LinkedHashSet<>();
    List<PortStatus> ports =
        readable(
            damage,
            () -> row == null ? List.of() : judge.ports(tables.samples().get(row.newest())));
    List<Rise> rises = readable(damage, () -> tables.rises().since(name, from));
    List<LinkChange> changes = readable(damage, () -> tables.linkChanges().since(name, from));
    damage.removeAll(judged.health().findings());
    HostSummary summary = row == null ? unheard(name) : summary(row, judged, List.copyOf(damage));
    return new HostReport(
        summary,
        ports,
        from,
        rises,
        changes.stream().filter(LinkChange::isMaterial).toList(),
        tables.decisions().since(from, name, Integer.MAX_VALUE),
        new Repairs(tables.verifications().since(name, from), judged.obstacle()),
        jobs,
        Cabling.of(tables, name, from),
        tables.hostChanges().since(name, from),
        lsfCaveat().stream().toList(),
        Optional.ofNullable(row)
            .flatMap(tables.samples()::newestOf)
            .map(sample -> HostSources.of(tables, sample, from, now))
            .orElse(HostSources.NONE),
        row == null || row.standing().closure() != Closure.OURS
            ? null
            : ClosedHost.of(
                tables, row, ourClosure(row).orElse(null), noteOf(name), summary, ports, now));
  }

  /** A part of the history that is damaged is left out, and said to be. */
  private static <T> List<T> readable(Set<Finding> damage, Supplier<List<T>> history) {
    return Contained.attempt(
        history,
        problem -> {
          damage.add(Unmeasured.NOT_JUDGED.finding(problem.host(), null, problem.message()));
          return List.of();
        });
  }

  /** What makes any list of hosts less than the whole truth. */
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    lsfCaveat().ifPresent(caveats::add);
    tables
        .facts()
        .find(Facts.Fact.BADMIN_FAILURE)
        .filter(text -> !text.isEmpty())
        .ifPresent(caveats::add);
    long rejected = tables.rejections().countSince(now.minus(REJECTIONS));
    if (rejected > 0) {
      caveats.add(
          Words.count(rejected, "spool file")
              + " set aside in the last "
              + REJECTIONS.toDays()
              + " days; the poller's log says why");
    }
    return caveats;
  }

  private Optional<String> lsfCaveat() {
    Optional<String> answered = tables.facts().find(Facts.Fact.LSF_ANSWERED);
    if (answered.isEmpty()) {
      return Optional.of("LSF has never answered the poller, so no host can be closed");
    }
    return answered
        .map(Instant::parse)
        .filter(time -> isLsfQuiet(time, now))
        .map(
            time ->
                "the poller last heard from LSF "
                    + Words.duration(Duration.between(time, now))
                    + " ago: is `bhealth poll` running?");
  }

  @Internal
  public static boolean isLsfQuiet(Instant answered, Instant now) {
    return answered.plus(Notice.LIFETIME).isBefore(now);
  }

  private static int rank(HostSummary host) {
    return switch (host.health()) {
      case FAIL -> 0;
      case WARN -> 1;
      case UNKNOWN -> 2;
      case OK ->
          host.standing().notes().isEmpty()
                  && !host.standing().isUnavailable()
                  && host.remarks().isEmpty()
              ? 4
              : 3;
      case UNWATCHED -> 5;
    };
  }

  private ClosureNote noteOf(String host) {
    return notes.getOrDefault(host, ClosureNote.NONE);
  }

  private Optional<Decision> ourClosure(HostRow row) {
    return row.standing().closure() != Closure.OURS
        ? Optional.empty()
        : tables.decisions().since(Instant.EPOCH, row.name(), 1).stream()
            .filter(decision -> decision.action() == Decision.Action.CLOSE)
            .findFirst();
  }

  private HostSummary summary(HostRow row, HostAssessment judged, List<Finding> damage) {
    HostHealth health = judged.health().plus(damage);
    ClosureNote note = noteOf(row.name());
    HostStanding standing = HostStanding.of(row, note, exemptions, now);
    Decision ours = ourClosure(row).orElse(null);
    return new HostSummary(
        row.name(),
        !row.isHeard() ? null : row.links().isEmpty() ? "none" : row.links(),
        row.isHeard() ? row.time() : null,
        health.plus(note.warnings()).findings(),
        health.spentFaults(),
        ours == null ? standing : standing.closedAt(ours.time()),
        ours == null ? null : ours.reason(),
        presenceOf(row.name()),
        remarks.getOrDefault(row.name(), List.of()),
        judged.part() == null || judged.part().stage() == IncidentPart.Stage.BACK
            ? null
            : judged.part().incident());
  }

  private HostSummary unheard(String name) {
    Finding finding =
        Unmeasured.NEVER_REPORTED.finding(
            name, null, "LSF lists this host, and no record has come from it");
    return new HostSummary(
        name,
        null,
        null,
        List.of(finding),
        List.of(),
        HostStanding.ofUnheard(name, noteOf(name), exemptions, now),
        null,
        presenceOf(name),
        remarks.getOrDefault(name, List.of()),
        null);
  }
}
