package io.bhealth.report;

import io.bhealth.closing.Closure;
import io.bhealth.judge.HostHealth;
import io.bhealth.judge.HostJudge;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.LinkChange;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Notice;
import io.bhealth.model.Severity;
import io.bhealth.model.Words;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.JobSummaries;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges hosts from what is stored. Only those that the poller marked need their evidence read. */
public final class HostQuery {
  private static final Duration HISTORY = Duration.ofDays(7);
  private static final Duration REJECTIONS = Duration.ofDays(7);

  private final Tables tables;
  private final HostJudge judge;
  private final Instant now;
  private final List<Exemption> exemptions;

  public HostQuery(Tables tables, HostJudge judge, Instant now) {
    this.tables = tables;
    this.judge = judge;
    this.now = now;
    this.exemptions = tables.exemptions().inForce(now);
  }

  /** The hosts that have reported or that LSF lists, those that need attention first. */
  public List<HostSummary> list(Predicate<String> wanted) {
    return ranked(tables.hosts().all(), wanted);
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

  /**
   * Most hosts of a large cluster have nothing to show, and those past the limit are only counted.
   */
  public Head head(Predicate<String> wanted, int limit) {
    Instant heard = judge.heardSince(now);
    List<String> plain =
        tables.hosts().plain(heard).stream().filter(wanted).sorted(NaturalOrder::compare).toList();
    if (plain.size() <= limit || !exemptions.isEmpty()) {
      return new Head(list(wanted), 0);
    }
    List<HostRow> rows = new ArrayList<>(tables.hosts().notPlain(heard));
    plain.subList(0, limit).forEach(name -> rows.add(tables.hosts().find(name).orElseThrow()));
    return new Head(ranked(rows, wanted), plain.size() - limit);
  }

  private List<HostSummary> ranked(List<HostRow> rows, Predicate<String> wanted) {
    Stream<HostSummary> heard =
        rows.stream().filter(row -> wanted.test(row.name())).map(this::summary);
    Map<Integer, List<HostSummary>> byUrgency =
        Stream.concat(heard, KnownHosts.unheard(tables).stream().filter(wanted).map(this::unheard))
            .collect(Collectors.groupingBy(HostQuery::rank, TreeMap::new, Collectors.toList()));
    return byUrgency.values().stream()
        .flatMap(
            hosts ->
                hosts.stream()
                    .sorted(Comparator.comparing(HostSummary::name, NaturalOrder::compare)))
        .toList();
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
    HostHealth health = row == null ? null : judge.judge(tables.hostEvidence(row), now);
    return new HostReport(
        row == null || health == null
            ? unheard(name)
            : summary(row, health.findings(), health.spentFaults()),
        health == null ? List.of() : health.ports(),
        from,
        tables.rises().since(name, from),
        tables.linkChanges().since(name, from).stream().filter(LinkChange::isMaterial).toList(),
        tables.decisions().since(from, name, Integer.MAX_VALUE),
        row == null ? Repairs.NONE : repairs(row, from),
        jobs,
        Cabling.of(tables, name, from));
  }

  /** What makes any list of hosts less than the whole truth. */
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    Optional<Duration> quiet =
        tables
            .facts()
            .find(Facts.Fact.LSF_ANSWERED)
            .map(time -> Duration.between(Instant.parse(time), now));
    if (quiet.isEmpty()) {
      caveats.add("LSF has never answered the poller, so no host can be closed");
    } else if (quiet.get().compareTo(Notice.LIFETIME) > 0) {
      caveats.add(
          "the poller last heard from LSF "
              + Words.duration(quiet.get())
              + " ago: is `bhealth poll` running?");
    }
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

  private Repairs repairs(HostRow host, Instant from) {
    return new Repairs(
        tables.verifications().since(host.name(), from),
        tables
            .verifications()
            .latest(host)
            .filter(unused -> host.standing().closure() == Closure.OURS)
            .flatMap(latest -> judge.obstacleToReopening(latest, tables.hostEvidence(host), now))
            .orElse(null));
  }

  private static int rank(HostSummary host) {
    return switch (host.health()) {
      case FAIL -> 0;
      case WARN -> 1;
      case UNKNOWN -> 2;
      case OK -> host.standing().notes().isEmpty() ? 4 : 3;
    };
  }

  private HostSummary summary(HostRow row) {
    Optional<Finding> silence = judge.silence(row.name(), row.time(), row.received(), now);
    // An old date on a record that came lately may only be a slow clock, which the evidence tells.
    boolean inDoubt =
        silence.isPresent()
            && judge.silence(row.name(), row.received(), row.received(), now).isEmpty();
    if (!row.attention() && !inDoubt) {
      return summary(row, silence.stream().toList(), List.of());
    }
    HostHealth health = judge.judge(tables.hostEvidence(row, judge.errorSpan()), now);
    return summary(row, health.findings(), health.spentFaults());
  }

  private HostSummary summary(HostRow row, List<Finding> findings, List<Finding> spentFaults) {
    HostStanding standing = HostStanding.of(row, exemptions, now);
    String closeReason =
        standing.closure() != Closure.OURS
            ? null
            : tables.decisions().since(Instant.EPOCH, row.name(), 1).stream()
                .filter(decision -> decision.action() == Decision.Action.CLOSE)
                .map(Decision::reason)
                .findFirst()
                .orElse(null);
    List<Finding> all = new ArrayList<>(findings);
    if (row.isHeard() && row.links().isEmpty()) {
      all.add(
          Finding.of(
              FindingKind.UNMEASURED,
              Severity.WARN,
              row.name(),
              null,
              "no ports",
              "the host has no port that is up or expected to be"));
    }
    return new HostSummary(
        row.name(),
        !row.isHeard() ? null : row.links().isEmpty() ? "none" : row.links(),
        row.isHeard() ? row.time() : null,
        all,
        spentFaults,
        standing,
        closeReason);
  }

  private HostSummary unheard(String name) {
    Finding finding =
        Finding.of(
            FindingKind.UNMEASURED,
            Severity.WARN,
            name,
            null,
            "never reported",
            "LSF lists this host, and no record has come from it");
    return new HostSummary(
        name,
        null,
        null,
        List.of(finding),
        List.of(),
        HostStanding.ofUnheard(name, exemptions, now),
        null);
  }
}
