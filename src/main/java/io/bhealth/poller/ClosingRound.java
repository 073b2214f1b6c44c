package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.Decider;
import io.bhealth.closing.HostCase;
import io.bhealth.closing.Standing;
import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.judge.HostHealth;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.RestartExcuse;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Exemption;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Moment;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One look at LSF's hosts: follow what people did, judge, decide, act, and write the notice. */
final class ClosingRound {
  private final Store store;
  private final Lsf lsf;
  private final Clock clock;
  private final HostJudge judge;
  private final Duration maxAge;
  private final Decider decider;
  private final ClosureTracker tracker;
  private final Enforcer enforcer;
  private final Notices notices;
  private final RoundJournal journal;

  /** The hosts that failed in the last round: more of the same from them is no reason to hurry. */
  private Set<String> failing = Set.of();

  ClosingRound(Config config, Store store, Lsf lsf, Notices notices, Clock clock) {
    this.store = store;
    this.lsf = lsf;
    this.clock = clock;
    this.judge = Judges.ofHosts(config);
    this.maxAge = config.closing().maxAge();
    this.decider = new Decider(config.closing());
    this.tracker = new ClosureTracker(lsf, store, clock);
    this.enforcer = new Enforcer(lsf, store, tracker);
    this.notices = notices;
    this.journal = new RoundJournal(store);
  }

  /** Whether any of these hosts has begun to fail. LSF is not asked. */
  boolean isCalledFor(Set<String> hosts) {
    return hosts.stream()
        .filter(host -> !failing.contains(host))
        .anyMatch(host -> !store.read(tables -> health(tables, host)).failures().isEmpty());
  }

  void run() throws LsfException {
    // Even with LSF down: wound up late, an exemption would spend the rises since its end too.
    windUpExemptions(clock.instant());
    Roster roster;
    try {
      roster = askLsf();
    } catch (LsfException e) {
      notices.withdraw(clock.instant());
      throw e;
    }
    Instant now = clock.instant();
    List<Exemption> exemptions = windUpExemptions(now);
    List<HostRow> known = store.read(tables -> tables.hosts().all());
    journal.note(now, known, roster);
    List<HostCase> cases = new ArrayList<>();
    Set<String> openedWithFault = new HashSet<>();
    Set<String> nowFailing = new HashSet<>();
    judge(known)
        .forEach(
            (host, health) -> {
              LsfHost listed = roster.joined().get(host.name());
              if (!health.spentFaults().isEmpty()) {
                openedWithFault.add(host.name());
              }
              if (!health.failures().isEmpty()) {
                nowFailing.add(host.name());
              }
              if (listed != null) {
                boolean exempt =
                    exemptions.stream()
                        .anyMatch(
                            exemption ->
                                exemption.covers(host.name(), now)
                                    || exemption.covers(listed.name(), now));
                cases.add(
                    new HostCase(
                        host.name(),
                        listed,
                        host.standing(),
                        health.failures(),
                        health.jobs(),
                        exempt,
                        host.linksGoodFor(),
                        verifiedFor(host, now)));
              }
            });
    failing = nowFailing;
    try {
      enforcer.carryOut(
          decider.decide(now, cases, Notices.closedByUs(known, roster), roster.cluster().size()),
          roster);
    } catch (LsfException e) {
      // A refusal buys nothing while hosts cannot be closed.
      notices.withdraw(clock.instant());
      throw e;
    }
    if (enforcer.isPermitted()) {
      notices.write(
          clock.instant(),
          roster,
          store.read(tables -> tables.hosts().all()),
          exemptions,
          openedWithFault);
    } else {
      notices.withdraw(clock.instant());
    }
  }

  /** Spends the rises of hosts whose exemption has ended, and returns the exemptions in force. */
  List<Exemption> windUpExemptions(Instant now) {
    return store.write(
        tables -> {
          for (Exemption ended : tables.exemptions().windUp(now)) {
            for (HostRow host : tables.hosts().all()) {
              if (ended.hosts().matches(host.name())) {
                Moment end = host.momentAt(ended.until(), tables.samples().get(host.newest()).at());
                tables
                    .hosts()
                    .changeStanding(
                        host.name(), standing -> standing.exemptUntil(ended.until(), end));
              }
            }
          }
          return tables.exemptions().inForce(now);
        });
  }

  private Roster askLsf() throws LsfException {
    String cluster = lsf.identify().name();
    List<LsfHost> listed = lsf.hosts();
    List<HostRow> known = store.read(tables -> tables.hosts().all());
    Roster roster = new Roster(known, listed);
    tracker.follow(known, roster);
    store.update(
        tables -> {
          tables.facts().put(Facts.Fact.CLUSTER, cluster);
          tables.facts().put(Facts.Fact.LSF_ANSWERED, clock.instant().toString());
          tables
              .facts()
              .put(
                  Facts.Fact.UNHEARD_HOSTS,
                  roster.unheard().stream().map(LsfHost::name).collect(Collectors.joining(" ")));
        });
    return roster;
  }

  /** Judges the hosts that may have findings or that we have closed, as they stand now. */
  private Map<HostRow, HostHealth> judge(List<HostRow> known) {
    List<String> names =
        known.stream()
            .filter(host -> host.attention() || host.standing().closure().takesRoom())
            .map(HostRow::name)
            .toList();
    Map<HostRow, HostHealth> judged = new LinkedHashMap<>();
    // A few at a time, so that ingest gets its turn.
    int chunk = 200;
    for (int start = 0; start < names.size(); start += chunk) {
      List<String> some = names.subList(start, Math.min(names.size(), start + chunk));
      store.update(
          tables ->
              some.forEach(
                  name -> {
                    HostHealth health = health(tables, name);
                    reconsiderClosure(tables, name);
                    tables
                        .hosts()
                        .changeStanding(name, standing -> standing.given(health.failures()));
                    if (health.spentFaults().isEmpty()
                        && health.findings().stream()
                            .allMatch(finding -> finding.port() == null && finding.cable() == null)
                        && tables
                            .cables()
                            .stepsOf(name, clock.instant().minus(maxAge), clock.instant())
                            .isEmpty()) {
                      tables.hosts().setAttention(name, false);
                    }
                    judged.put(tables.hosts().find(name).orElseThrow(), health);
                  }));
    }
    return judged;
  }

  /**
   * A sweep shows a switch's restart only after its hosts were closed. Any real failure since then
   * is still young, and so still stands against them.
   */
  private void reconsiderClosure(Tables tables, String name) {
    HostRow host = tables.hosts().find(name).orElseThrow();
    if (host.standing().closure() != Closure.OURS || host.standing().linkDownOnly()) {
      return;
    }
    Instant oldest = clock.instant().minus(maxAge.dividedBy(2));
    if (tables.decisions().since(oldest, name, 1).stream()
        .anyMatch(
            closure -> RestartExcuse.accountsFor(closure, tables.hostEvidence(host), oldest))) {
      tables.hosts().changeStanding(name, Standing::forLinksDownAlone);
    }
  }

  private HostHealth health(Tables tables, String host) {
    return judge.judge(
        tables.hostEvidence(tables.hosts().find(host).orElseThrow()), clock.instant());
  }

  private @Nullable Duration verifiedFor(HostRow host, Instant now) {
    if (host.standing().closure() != Closure.OURS) {
      return null;
    }
    return store
        .read(
            tables -> {
              HostRow fresh = tables.hosts().find(host.name()).orElseThrow();
              return tables
                  .verifications()
                  .latest(fresh)
                  .filter(
                      attempt ->
                          judge
                              .obstacleToReopening(attempt, tables.hostEvidence(fresh), now)
                              .isEmpty());
            })
        .map(attempt -> attempt.verification().result())
        .map(result -> result.window().length())
        .orElse(null);
  }
}
