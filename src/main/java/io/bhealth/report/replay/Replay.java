package io.bhealth.report.replay;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Decider;
import io.bhealth.closing.HostCase;
import io.bhealth.closing.Room;
import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.OurClosure;
import io.bhealth.judge.Span;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.Internal;
import io.bhealth.report.KnownHosts;
import io.bhealth.store.Round;
import io.bhealth.store.Situation;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Goes through the poller's rounds again, with the same judge and decider, and with the evidence
 * that each round had. What people and LSF did to the hosts happens as it happened.
 */
public final class Replay {
  private final Tables tables;
  private final Config policy;
  private final HostJudge judge;
  private final Decider decider;
  private final List<String> cluster;
  private final Map<String, ReplayedHost> hosts = new HashMap<>();

  /** Those that fail, are closed, or are to be looked at again. The others cost a round nothing. */
  private final Set<ReplayedHost> notable = new LinkedHashSet<>();

  public Replay(Tables tables, Config policy) {
    this.tables = tables;
    this.policy = policy;
    this.judge = Judges.ofHosts(policy);
    this.decider = new Decider(policy.closing());
    this.cluster = KnownHosts.all(tables);
  }

  /** Empty if the poller has had no round since then. An instance runs once. */
  public Optional<Comparison> since(Instant since) {
    return between(since, Span.OPEN);
  }

  /** The same for the rounds up to some later time. */
  @Internal
  public Optional<Comparison> between(Instant since, Instant until) {
    List<Round> rounds =
        tables.rounds().since(since).stream()
            .filter(round -> !round.time().isAfter(until))
            .toList();
    if (rounds.isEmpty()) {
      return Optional.empty();
    }
    Round first = rounds.get(0);
    Map<Long, List<Situation>> changes = tables.rounds().changesAfter(first);
    changes.put(first.id(), tables.rounds().situationsAt(first));
    List<Decision> live =
        tables.decisions().since(first.time(), null, Integer.MAX_VALUE).stream()
            .filter(decision -> decision.action() != Decision.Action.OPEN)
            .filter(decision -> !decision.time().isAfter(until))
            .toList();
    List<Exemption> exemptions = tables.exemptions().inForce(first.time());
    Triggers triggers = new Triggers(tables, policy.limits(), first);

    List<Decision> replayed = new ArrayList<>();
    for (Round round : rounds) {
      for (Situation situation : changes.getOrDefault(round.id(), List.of())) {
        ReplayedHost host =
            hosts.computeIfAbsent(situation.host(), unused -> new ReplayedHost(situation));
        host.follow(situation);
        notable.add(host);
      }
      for (Triggers.Trigger trigger : triggers.takeUpTo(round)) {
        ReplayedHost host = hosts.get(trigger.host());
        if (host != null) {
          host.stir(trigger.cause(), round.time().plus(policy.closing().maxAge()));
          notable.add(host);
        }
      }
      replayed.addAll(play(round, exemptions));
    }
    return Optional.of(
        Comparison.of(
            first.time(), rounds.get(rounds.size() - 1).time(), rounds.size(), live, replayed));
  }

  private List<Decision> play(Round round, List<Exemption> exemptions) {
    notable.stream().filter(host -> host.isDue(round.time())).forEach(host -> judge(host, round));
    notable.removeIf(ReplayedHost::isAtRest);
    if (decide(round, exemptions).isEmpty()) {
      return List.of();
    }
    // A failure that stood may have grown since, which changes its rank and its words.
    notable.stream().filter(ReplayedHost::isCandidate).forEach(host -> judge(host, round));
    List<Decision> decisions = decide(round, exemptions);
    decisions.forEach(decision -> requireNonNull(hosts.get(decision.host())).undergo(decision));
    return decisions;
  }

  private List<Decision> decide(Round round, List<Exemption> exemptions) {
    List<HostCase> cases =
        notable.stream()
            .filter(ReplayedHost::isCandidate)
            .map(host -> host.asCase(round.time(), exemptions))
            .toList();
    List<String> closed =
        notable.stream()
            .filter(ReplayedHost::takesRoom)
            .map(host -> host.situation().host())
            .toList();
    return decider.decide(
        round.time(),
        cases,
        new Room(
            policy.closing(),
            round.clusterSize(),
            cluster,
            closed,
            notable.stream()
                .filter(ReplayedHost::isInIncident)
                .map(host -> host.situation().host())
                .collect(Collectors.toSet())),
        Map.of());
  }

  private void judge(ReplayedHost host, Round round) {
    tables
        .hindsight()
        .evidence(host.situation(), host.spent(), round, judge.errorSpan())
        .ifPresentOrElse(
            evidence -> {
              HostAssessment found = judge.assess(evidence, OurClosure.NONE, round.time());
              host.judged(
                  found,
                  evidence,
                  round.time(),
                  Outlook.nextLook(found, evidence, round.time(), policy.closing().maxAge()));
            },
            host::rest);
  }
}
