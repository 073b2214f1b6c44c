package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.config.Policy;
import io.bhealth.evaluator.CableFindings;
import io.bhealth.evaluator.HostFindings;
import io.bhealth.judge.CableJudge;
import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.HostHealth;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.StepJudge;
import io.bhealth.model.Batches;
import io.bhealth.model.Counter;
import io.bhealth.model.Internal;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Judges the evidence under one policy, and stores the findings that every reader shows. A host is
 * judged with each of its records. Jobs are judged on a connection of their own, so that closing
 * never waits for them.
 */
@Internal
public final class Evaluator {
  private static final Logger LOG = LoggerFactory.getLogger(Evaluator.class);

  /** Others get their turn at the store between so many hosts. */
  private static final int HOSTS_AT_A_TIME = 200;

  /** A warning may outlast its evidence by this long. */
  private static final Duration WARNINGS_STAND = Duration.ofMinutes(1);

  private final Config config;
  private final Store store;
  private final Clock clock;
  private final String policy;
  private final HostJudge hosts;
  private final StepJudge steps;

  private final Verdicts jobs;
  private final PeerWatch peers;
  private final Set<String> unknown = ConcurrentHashMap.newKeySet();
  private long rejudgedFrom = Long.MAX_VALUE;

  public Evaluator(Config config, Store store, Clock clock) {
    this.config = config;
    this.store = store;
    this.clock = clock;
    this.policy = Policy.hashOf(config);
    this.hosts = Judges.ofHosts(config);
    this.peers = new PeerWatch(store, hosts, config.closing(), clock);
    this.steps = new StepJudge(config.limits());

    this.jobs = new Verdicts(store, Judges.ofJobs(config), policy);
  }

  /** Makes this the live policy: whatever was judged under another is judged again. */
  public void adopt() {
    store.update(
        tables -> {
          if (isLive(tables)) {
            tables.judgements().haveAllHostsJudgedAgain();
            return;
          }
          tables.facts().put(Facts.Fact.POLICY, policy);
          tables.facts().put(Facts.Fact.SILENT_AFTER, config.host().silentAfter().toString());
          tables.facts().put(Facts.Fact.HOOK_USERS, String.join(" ", config.names().hookUsers()));
          tables.facts().put(Facts.Fact.JOBS_POLICY, "");
          tables.hosts().attendToAll();
          tables
              .sweeps()
              .lastExamined()
              .ifPresent(
                  sweep ->
                      tables
                          .judgements()
                          .putCables(
                              sweep,
                              policy,
                              CableFindings.judge(tables, sweep, new CableJudge(config.limits()))));
        });
  }

  /** Judges afresh the hosts that a closing round has to know of. Any other has no failure. */
  public Map<String, HostAssessment> judgeHosts() {
    return judge(store.read(tables -> tables.judgements().hostsBearingOnClosing()));
  }

  /** Whether any of these hosts fails now. */
  public boolean anyFails(Set<String> names) {
    return judge(List.copyOf(names)).values().stream().anyMatch(Evaluator::fails);
  }

  /** Judges what no closure waits for: warnings that may have passed, and jobs with news. */
  public void judgeJobs() {
    Instant now = clock.instant();
    Duration stand =
        Collections.min(List.of(WARNINGS_STAND, config.closing().maxAge().dividedBy(4)));
    judge(store.readAside(tables -> tables.judgements().hostsJudgedBefore(now.minus(stand), now)));
    Instant silent = now.minus(config.host().silentAfter());
    if (store.readAside(tables -> tables.sampledRuns().anyOverdue(silent))) {
      store.update(tables -> tables.sampledRuns().giveUpOverdue(silent));
    }
    jobs.refresh();
    // Judging a job can show that it shared its hosts with others.
    jobs.refresh();
    peers.compare();
  }

  /** Judges some of the jobs that another policy judged, and says whether there are more. */
  public boolean rejudgeSomeJobs() {
    if (store.readAside(
        tables -> !isLive(tables) || tables.facts().is(Facts.Fact.JOBS_POLICY, policy))) {
      return false;
    }
    OptionalLong last =
        jobs.judgeSome(due -> due.jobsNotJudgedBy(policy, rejudgedFrom, Verdicts.RUNS_AT_A_TIME));
    rejudgedFrom = last.orElse(Long.MAX_VALUE);
    if (last.isEmpty()) {
      store.update(
          tables -> tables.facts().put(Facts.Fact.JOBS_POLICY, isLive(tables) ? policy : ""));
    }
    return last.isPresent();
  }

  /** Judges the hosts of some records, and returns those that fail. Call it as they are filed. */
  Set<String> judgeFiled(Tables tables, List<SampleFiler.Filed> records) {
    Set<String> explained =
        new IncidentWatch(tables, config.limits(), clock.instant()).takeRecords(records);
    peers.take(records);
    Map<String, SampleFiler.Filed> first = new HashMap<>();
    records.stream()
        .filter(filed -> !filed.late())
        .forEach(filed -> first.putIfAbsent(filed.sample().host(), filed));
    Map<String, HostAssessment> judged =
        judge(
            tables,
            Stream.concat(records.stream().map(filed -> filed.sample().host()), explained.stream())
                .distinct()
                .toList(),
            (evidence, health) -> {
              SampleFiler.Filed filed = first.get(evidence.newest().host());
              Sample before = filed == null ? null : filed.before();
              if (before != null && isCalm(before, evidence, health)) {
                first.remove(before.host());
                Sample newest = evidence.newest();
                tables
                    .jobs()
                    .markStaleIfNotable(
                        RecordKey.of(newest),
                        otherRuns(newest),
                        newest.at().time().minus(StepJudge.CALM_JOBS_STAND));
              }
            });
    for (HostRow stirred : tables.hosts().findAll(first.keySet())) {
      tables.jobs().markStale(stirred.newest(), otherRuns(tables.samples().get(stirred.newest())));
    }
    Predicate<String> hasFindings =
        host -> !judged.getOrDefault(host, HostAssessment.SOUND).health().findings().isEmpty();
    markSampledJobs(tables, records, hasFindings);
    markEarlierJobs(tables, records, hasFindings);
    judged.values().removeIf(host -> !fails(host));
    return judged.keySet();
  }

  /** The jobs that these hosts do not know to be running on them. */
  private static void markSampledJobs(
      Tables tables, List<SampleFiler.Filed> records, Predicate<String> hasFindings) {
    Map<String, Instant> earliest = new HashMap<>();
    Set<String> withNews = new HashSet<>();
    for (SampleFiler.Filed filed : records) {
      Sample sample = filed.sample();
      Sample before = filed.before();
      earliest.merge(
          sample.host(), sample.at().time(), BinaryOperator.minBy(Comparator.naturalOrder()));
      if (before == null
          || !before.epoch().isSameAs(sample.epoch())
          || !before.statuses().equals(sample.statuses())
          || (!sample.rises().isEmpty() && hasFindings.test(sample.host()))) {
        withNews.add(sample.host());
      }
    }
    tables.sampledRuns().markStale(earliest, withNews);
  }

  /**
   * An event, a burst of errors, or what a program read, may bear on jobs that have ended, or have
   * no run there.
   */
  private static void markEarlierJobs(
      Tables tables, List<SampleFiler.Filed> records, Predicate<String> hasFindings) {
    Map<String, Instant> since = new HashMap<>();
    for (SampleFiler.Filed filed : records) {
      Sample sample = filed.sample();
      // The first look at a kernel log finds events that are weeks old.
      Instant known = Objects.requireNonNullElse(filed.before(), sample).at().time();
      Stream.concat(
              filed.notable().stream()
                  .map(one -> Collections.max(List.of(known, one.at().time())).minus(one.window())),
              sample.rises().stream()
                  .filter(
                      rise ->
                          Counter.isPeriodic(rise.counter())
                              || (Counter.roleOf(rise.counter()) == Counter.Role.PHYSICAL
                                  && hasFindings.test(sample.host())))
                  .map(
                      rise ->
                          Collections.min(
                              List.of(rise.from().time(), rise.to().time().minus(HostRun.NEARBY)))))
          .forEach(
              time ->
                  since.merge(
                      sample.host(), time, BinaryOperator.minBy(Comparator.naturalOrder())));
    }
    // A host whose records come late must not take the others' jobs back with it.
    since.keySet().stream()
        .collect(
            Collectors.groupingBy(
                host -> requireNonNull(since.get(host)).truncatedTo(ChronoUnit.HOURS),
                Collectors.toSet()))
        .values()
        .forEach(
            hosts ->
                tables
                    .jobs()
                    .markStaleSince(
                        Collections.min(hosts.stream().map(since::get).toList()), hosts, false));
  }

  private boolean isCalm(Sample before, HostEvidence evidence, HostHealth health) {
    return otherRuns(evidence.newest()).isEmpty() || steps.isCalm(before, evidence, health);
  }

  private static List<RunRef> otherRuns(Sample sample) {
    return SampleFiler.othersOf(sample.openRuns(), sample);
  }

  private Map<String, HostAssessment> judge(List<String> names) {
    Map<String, HostAssessment> judged = new LinkedHashMap<>();
    for (List<String> some : Batches.of(names, HOSTS_AT_A_TIME)) {
      judged.putAll(store.write(tables -> judge(tables, some, (evidence, health) -> {})));
    }
    return judged;
  }

  private Map<String, HostAssessment> judge(
      Tables tables, List<String> names, BiConsumer<HostEvidence, HostHealth> witness) {
    Instant now = clock.instant();
    boolean live = isLive(tables);
    Map<String, HostAssessment> judged =
        new HostFindings(tables, hosts, now).judge(tables.hosts().findAll(names), witness);
    // After a change of policy, the hosts stay marked for the new evaluator.
    if (live) {
      judged.forEach((name, host) -> tables.judgements().put(name, host, policy, now));
      judged.forEach(
          (name, host) -> {
            if (host.part() == null) {
              CableFaultFiler.file(tables, name, host.health().findings(), now);
            }
          });
    }
    judged.forEach(this::logIfUnknown);
    return judged;
  }

  private void logIfUnknown(String name, HostAssessment host) {
    if (host.known()) {
      unknown.remove(name);
    } else if (unknown.add(name)) {
      LOG.error("cannot judge host {}: {}", name, host.health().findings().get(0).message());
    }
  }

  private boolean isLive(Tables tables) {
    return tables.facts().is(Facts.Fact.POLICY, policy);
  }

  private static boolean fails(HostAssessment host) {
    return !host.health().failures().isEmpty();
  }
}
