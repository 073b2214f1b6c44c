package io.bhealth.metrics;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.config.LiveConfig;
import io.bhealth.evaluator.StoppedAgents;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.exec.Timebox;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Severity;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Verdict;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostSummary;
import io.bhealth.spool.Spool;
import io.bhealth.store.Facts;
import io.bhealth.store.Notifications;
import io.bhealth.store.Store;
import io.bhealth.store.SweepFailures;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The poller's own metrics: what it has found and done, and whether it is keeping up. */
public final class OwnMetrics {
  /** Each metric below enters itself. */
  private static final List<Metric> CATALOGUE = new ArrayList<>();

  private static final Metric ENFORCING =
      gauge("enforcing", "1 in enforce mode, 0 in observe mode.");
  private static final Metric LEADING =
      gauge("leading", "1 on the poller that leads, 0 on a standby.");
  private static final Metric HOSTS =
      gauge("hosts", "Hosts by health: ok, warn, fail, unknown or unwatched.");
  private static final Metric FINDINGS = gauge("findings", "Findings that stand on hosts now.");
  private static final Metric CLOSED = gauge("closed_hosts", "Hosts that bhealth has closed.");
  private static final Metric HELD = gauge("held_hosts", "Failing hosts that the cap keeps open.");
  private static final Metric WOULD_CLOSE =
      gauge("would_close_hosts", "Failing hosts on which bhealth does not enforce.");
  private static final Metric SILENT =
      gauge("silent_hosts", "Hosts that have stopped sending records.");
  private static final Metric STOPPED_AGENTS =
      gauge(
          "stopped_agents",
          "Hosts that LSF shows running jobs, and whose agents have stopped reporting.");
  private static final Metric VERDICTS =
      gauge("job_verdicts", "Jobs that ended in the last hour, by verdict.");
  private static final Metric DECISIONS =
      counter("decisions", "Decisions in the store, by action.");
  private static final Metric BACKLOG =
      gauge("spool_backlog_records", "Records that wait in the spool.");
  private static final Metric REJECTED =
      counter("rejected_records", "Spool files that were set aside.");
  private static final Metric LSF_ANSWERED =
      gauge("lsf_answer_timestamp_seconds", "When bhosts last answered the poller.");
  private static final Metric SWEPT =
      gauge("sweep_timestamp_seconds", "When the last stored sweep was taken.");
  private static final Metric SWEEP_LENGTH =
      gauge("sweep_duration_seconds", "How long the last stored sweep took to read the fabric.");
  private static final Metric SWEEP_PARTIAL =
      gauge("sweep_partial", "1 if the last stored sweep missed part of the fabric.");
  private static final Metric SWEEP_INTERVAL =
      gauge("sweep_interval_seconds", "How often the poller is to sweep, if it is.");
  private static final Metric SWEEP_FAILING =
      gauge("sweep_failing", "1 if the poller's last try at a sweep stored nothing.");
  private static final Metric SWEEP_FAILURES =
      counter("sweep_failures", "The poller's tries at a sweep that stored nothing.");
  private static final Metric BADMIN_FAILING =
      gauge("badmin_failing", "1 if the last badmin failed to close or open a host.");
  private static final Metric CLOSED_HOST =
      gauge("closed_host", "1 for each host that bhealth has closed.");
  static final Metric UNCOUNTED_PORTS =
      gauge("uncounted_ports", "Ports that are up, with an error counter saturated or unreadable.");
  static final Metric BAD_LINK = gauge("bad_link", "1 for each link that sweeps show a fault on.");
  static final Metric BAD_LINKS = gauge("bad_links", "Links that sweeps show a fault on.");
  private static final Metric WAITING =
      gauge("notifications_waiting", "Notifications that have yet to be delivered.");
  private static final Metric WAITED =
      gauge("notification_wait_seconds", "How long the oldest of those has waited.");
  private static final Metric DELIVERED =
      counter("notifications_delivered", "Notifications that a destination took.");
  private static final Metric UNDELIVERED =
      counter("notification_failures", "Tries to deliver a notification that failed.");
  private static final Metric DROPPED =
      counter("notifications_dropped", "Notifications that were given up on.");
  static final Metric COMMAND_RUNS = counter("command_runs", "Runs of an outside program.");
  static final Metric COMMAND_UNFINISHED =
      counter("command_unfinished", "Runs that did not start, or were killed at their deadline.");
  static final Metric COMMAND_SECONDS =
      counter("command_seconds", "Time spent in an outside program.");
  static final Metric COMMAND_LAST =
      gauge("command_duration_seconds", "How long an outside program's last run took.");

  /** No more hosts than this, and no more links, get a series of their own. */
  static final int MOST_NAMED = 500;

  private static final Duration SPOOL_PATIENCE = Duration.ofSeconds(2);

  private final LiveConfig live;
  private final Store store;
  private final Spool spool;
  private final CommandTimes commands;
  private final Clock clock;
  private final Supplier<FabricQuery> fabric;
  private final Timebox counting = new Timebox("the spool", 1);

  public OwnMetrics(Config config, Store store, Spool spool, CommandTimes commands, Clock clock) {
    this(() -> config, store, spool, commands, clock);
  }

  @Internal
  public OwnMetrics(LiveConfig live, Store store, Spool spool, CommandTimes commands, Clock clock) {
    this.live = live;
    this.store = store;
    this.spool = spool;
    this.commands = commands;
    this.clock = clock;
    this.fabric = live.derive(config -> new FabricQuery(config.limits()));
  }

  public static List<Metric> catalogue() {
    return List.copyOf(CATALOGUE);
  }

  /** All that a standby reports. */
  public static List<Point> ofStandby() {
    return List.of(plain(LEADING, 0));
  }

  private static Metric gauge(String name, String help) {
    return listed("bhealth." + name, "bhealth_" + name, Metric.Type.GAUGE, help);
  }

  private static Metric counter(String name, String help) {
    return listed(
        "bhealth." + name + ".total", "bhealth_" + name + "_total", Metric.Type.COUNTER, help);
  }

  private static Metric listed(String datadog, String prometheus, Metric.Type type, String help) {
    Metric metric = new Metric(datadog, prometheus, type, 1, help);
    CATALOGUE.add(metric);
    return metric;
  }

  /** Reads the store and lists the spool. It runs no command, and leaves out what is unknown. */
  public synchronized List<Point> collect() {
    Config config = live.get();
    List<Point> points =
        new ArrayList<>(List.of(plain(ENFORCING, config.closing().enforcesAnywhere() ? 1 : 0)));
    points.add(plain(LEADING, 1));
    Instant now = clock.instant();
    List<HostSummary> hosts =
        store.read(
            tables ->
                new HostQuery(tables, Judges.ofHosts(StoredMembers.widen(tables, config)), now)
                    .list(name -> true));
    points.addAll(hosts(hosts));
    points.addAll(links(hosts));
    points.addAll(store.read(tables -> history(tables, now)));
    points.addAll(store.read(tables -> sweeping(tables, config.sweep().interval())));
    store
        .read(tables -> new Notifications(tables).queues(config.notifications().destinations()))
        .forEach(queue -> points.addAll(notifications(queue, now)));
    backlog().ifPresent(waiting -> points.add(plain(BACKLOG, waiting)));
    points.addAll(commands.collect());
    return points;
  }

  private static List<Point> hosts(List<HostSummary> hosts) {
    List<Point> points = new ArrayList<>();
    for (HostSummary.Health health : HostSummary.Health.values()) {
      points.add(
          HOSTS.at(
              Map.of("health", Labels.of(health)), count(hosts, host -> host.health() == health)));
    }
    List<HostSummary> watched =
        hosts.stream().filter(host -> host.health() != HostSummary.Health.UNWATCHED).toList();
    List<Finding> findings = watched.stream().flatMap(host -> host.findings().stream()).toList();
    for (FindingKind kind : FindingKind.ofHosts()) {
      for (Severity severity : Severity.values()) {
        points.add(
            FINDINGS.at(
                Map.of("kind", Labels.of(kind), "severity", Labels.of(severity)),
                count(
                    findings,
                    finding -> finding.kind() == kind && finding.severity() == severity)));
      }
    }
    points.add(plain(CLOSED, count(hosts, host -> host.standing().closure().takesRoom())));
    hosts.stream()
        .filter(host -> host.standing().closure().takesRoom())
        .limit(MOST_NAMED)
        .forEach(host -> points.add(CLOSED_HOST.at(Map.of("host", host.name()), 1.0)));
    points.add(
        UNCOUNTED_PORTS.at(
            Map.of("side", "host"), count(findings, Unmeasured.BLIND_COUNTERS::explains)));
    points.add(plain(HELD, count(hosts, host -> host.standing().isHeld())));
    points.add(plain(WOULD_CLOSE, count(hosts, host -> host.standing().wouldBeClosed())));
    points.add(plain(SILENT, count(watched, HostSummary::isSilent)));
    return points;
  }

  private static List<Point> history(Tables tables, Instant now) {
    List<Point> points = new ArrayList<>();
    Map<Verdict, Long> verdicts =
        tables.jobSummaries().verdictsSince(now.minus(Duration.ofHours(1)));
    for (Verdict verdict : Verdict.values()) {
      points.add(
          VERDICTS.at(
              Map.of("verdict", Labels.of(verdict)),
              verdicts.getOrDefault(verdict, 0L).doubleValue()));
    }
    for (Decision.Action action : Decision.Action.values()) {
      points.add(
          DECISIONS.at(
              Map.of("action", Labels.of(action)), (double) tables.decisions().count(action)));
    }
    points.add(plain(STOPPED_AGENTS, StoppedAgents.count(tables)));
    boolean badminWorks = tables.facts().find(Facts.Fact.BADMIN_FAILURE).orElse("").isEmpty();
    points.add(plain(BADMIN_FAILING, badminWorks ? 0 : 1));
    points.add(plain(REJECTED, (double) tables.rejections().total()));
    tables
        .facts()
        .find(Facts.Fact.LSF_ANSWERED)
        .ifPresent(
            time -> points.add(plain(LSF_ANSWERED, (double) Instant.parse(time).getEpochSecond())));
    for (SweepRow sweep : tables.sweeps().latest(1)) {
      points.add(plain(SWEPT, (double) sweep.time().getEpochSecond()));
      points.add(plain(SWEEP_PARTIAL, sweep.partial() ? 1 : 0));
      tables
          .sweeps()
          .lengthOf(sweep)
          .ifPresent(length -> points.add(plain(SWEEP_LENGTH, length.toMillis() / 1000.0)));
    }
    return points;
  }

  /** A damaged sweep costs only its own metrics. */
  private List<Point> links(List<HostSummary> hosts) {
    try {
      return FabricMetrics.of(store.read(tables -> fabric.get().listed(tables, hosts)));
    } catch (IllegalArgumentException damaged) {
      return List.of();
    }
  }

  private static List<Point> sweeping(Tables tables, @Nullable Duration interval) {
    if (interval == null) {
      return List.of();
    }
    SweepFailures failures = SweepFailures.read(tables);
    return List.of(
        plain(SWEEP_INTERVAL, (double) interval.toSeconds()),
        plain(SWEEP_FAILING, failures.inARow() > 0 ? 1 : 0),
        plain(SWEEP_FAILURES, (double) failures.total()));
  }

  private static List<Point> notifications(Notifications.Queue queue, Instant now) {
    Map<String, String> labels = Map.of("destination", Labels.of(queue.destination()));
    long waited = queue.since() == null ? 0 : Duration.between(queue.since(), now).toSeconds();
    return List.of(
        WAITING.at(labels, (double) queue.waiting()),
        WAITED.at(labels, (double) Math.max(0, waited)),
        DELIVERED.at(labels, (double) queue.delivered()),
        UNDELIVERED.at(labels, (double) queue.failed()),
        DROPPED.at(labels, (double) queue.dropped()));
  }

  /** A hung spool keeps one thread waiting, however many scrapes come. */
  private Optional<Integer> backlog() {
    if (live.get().spool().isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(counting.call(SPOOL_PATIENCE, spool::backlog));
    } catch (IOException unknown) {
      return Optional.empty();
    }
  }

  private static <T> double count(List<T> items, Predicate<T> test) {
    return (double) items.stream().filter(test).count();
  }

  private static Point plain(Metric metric, double value) {
    return metric.at(Map.of(), value);
  }
}
