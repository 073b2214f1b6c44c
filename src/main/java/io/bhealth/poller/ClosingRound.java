package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureEvent;
import io.bhealth.closing.Guard;
import io.bhealth.closing.HostCase;
import io.bhealth.closing.Room;
import io.bhealth.config.Config;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.HostAssessment;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Exemption;
import io.bhealth.model.IncidentPart;
import io.bhealth.model.LsfHost;
import io.bhealth.model.OpenRequest;
import io.bhealth.spool.SpoolReader;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One look at LSF's hosts: follow what people did, judge, decide, act, and draft the notice. */
final class ClosingRound {
  /** What a host counts this soon after an incident's flaps or errors is probably more of them. */
  private static final Duration INCIDENT_LINGERS = Duration.ofMinutes(5);

  /**
   * A gate that sees a fault where the poller sees none, as an older release's may, rests for this
   * long.
   */
  private static final Duration GATE_RESTS = Duration.ofDays(1);

  private final GroupedConfig live;
  private final Supplier<Evaluator> evaluator;
  private final BiFunction<HostRow, String, SpoolReader.Waiting> waiting;
  private final Store store;
  private final Lsf lsf;
  private final Notices notices;
  private final Clock clock;
  private final Enforcer enforcer;
  private final RoundJournal journal;
  private final Census census;
  private final Obstacles obstacles = new Obstacles();
  private final OthersClosures othersClosures;
  private final Timer timer;
  private final Set<String> urgent = ConcurrentHashMap.newKeySet();
  private final Semaphore alarms = new Semaphore(0);
  private volatile boolean wanted;
  private volatile boolean lsfAnswered = true;
  private volatile boolean running;
  private @Nullable Config lastPolicy;
  private volatile @Nullable Roster lastRoster;
  private Set<OpenRequest> knownRequests = Set.of();

  /** The hosts that failed in the last round: more of the same from them is no reason to hurry. */
  private volatile Set<String> failing = Set.of();

  ClosingRound(
      GroupedConfig live,
      Supplier<Evaluator> evaluator,
      BiFunction<HostRow, String, SpoolReader.Waiting> waiting,
      Store store,
      Lsf lsf,
      Notices notices,
      Clock clock) {
    this.live = live;
    this.evaluator = evaluator;
    this.waiting = waiting;
    this.store = store;
    this.lsf = lsf;
    this.notices = notices;
    this.clock = clock;
    this.enforcer = new Enforcer(lsf, live, clock);
    this.journal = new RoundJournal(store);
    this.census = new Census(lsf, store, clock);
    this.othersClosures = new OthersClosures(clock);
    this.timer = new Timer(clock);
  }

  /** Tells of hosts that may have begun to fail. */
  void lookAt(Set<String> hosts) {
    urgent.addAll(hosts);
    if (!failing.containsAll(hosts)) {
      alarms.release();
    }
  }

  /** Waits until {@link #lookAt} tells of a host, or the time is up. */
  void awaitNews(Duration time) {
    try {
      if (alarms.tryAcquire(time.toMillis(), TimeUnit.MILLISECONDS)) {
        alarms.drainPermits();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  Optional<Roster> lastRoster() {
    return Optional.ofNullable(lastRoster);
  }

  /** Asks for a round before its time. */
  void ask() {
    wanted = true;
  }

  /** Whether a round is under way, or about to be. */
  boolean isBusy() {
    return running || (lsfAnswered && (wanted || !failing.containsAll(urgent)));
  }

  /**
   * LSF is asked at its interval, and at once for a new failure, verification, request or policy.
   */
  boolean isDue() {
    Set<String> news = new HashSet<>(urgent);
    urgent.removeAll(news);
    news.removeAll(failing);
    if (lsfAnswered && !news.isEmpty() && evaluator.get().anyFails(news)) {
      ask();
    }
    Set<OpenRequest> requests = Set.copyOf(AskedOpenings.waitingIn(store));
    if (!knownRequests.containsAll(requests)) {
      ask();
    }
    knownRequests = requests;
    Config policy = live.get();
    return (timer.hasRun(policy.lsf().hostsInterval())
            || (lsfAnswered && wanted)
            || !policy.equals(lastPolicy))
        && live.stands(policy);
  }

  void run() throws LsfException {
    Config policy = live.get();
    lastPolicy = policy;
    running = true;
    wanted = false;
    lsfAnswered = false;
    Optional<LsfException> failure;
    try {
      // Even with LSF down: wound up late, an exemption would spend the rises since its end too.
      windUpExemptions();
      failure = look(policy);
    } catch (LsfException e) {
      // A refusal buys nothing while hosts cannot be closed.
      notices.withdraw(policy);
      throw e;
    } finally {
      timer.restart();
      running = false;
    }
    lsfAnswered = true;
    if (!live.stands(policy)) {
      ask();
    }
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  List<Exemption> windUpExemptions() {
    return store.write(tables -> Standings.windUpExemptions(tables, clock.instant()));
  }

  private Optional<LsfException> look(Config file) throws LsfException {
    String cluster = lsf.identify().name();
    List<LsfHost> listed = lsf.hosts();
    List<Exemption> exemptions = windUpExemptions();
    Standings standings = new Standings(store);
    Roster roster = census.take(file, listed, standings);
    lastRoster = roster;
    Config policy = live.ask(file, listed);
    ClosureTracker tracker = ClosureTracker.of(lsf, store, standings, roster, clock);
    tracker.follow().forEach(enforcer::sendToTheBack);
    tracker.asked().answerTheSettled(tracker, host -> false);
    Instant now = clock.instant();
    journal.note(now, cluster, standings.all(), roster);

    // Asked before judging, or a record filed in between would be missed by both.
    Map<String, SpoolReader.Waiting> behind =
        standings.all().stream()
            .collect(
                Collectors.toMap(
                    HostRow::name,
                    host -> waiting.apply(host, roster.identity(host.name()).ownName())));
    Map<String, HostAssessment> judged = evaluator.get().judgeHosts();
    judged.replaceAll(
        (host, found) ->
            certain(host, found, behind.getOrDefault(host, SpoolReader.Waiting.NEWER), standings));
    Map<String, ClosureEvent> events = new HashMap<>();
    for (HostRow host : standings.all()) {
      HostAssessment found = judged.get(host.name());
      if (found == null) {
        events.put(host.name(), new ClosureEvent.Judged(List.of(), false, false));
      } else if (found.known()) {
        events.put(
            host.name(),
            new ClosureEvent.Judged(
                found.health().failures(), found.closureExcused(), found.part() != null));
      }
    }
    standings.apply(events);

    List<HostCase> cases = new ArrayList<>();
    roster
        .joined()
        .forEach(
            (host, inLsf) -> {
              HostAssessment found = judged.get(host);
              OpenRequest request = tracker.asked().byHost().get(host);
              if (roster.wasClosedForANamesake(host)) {
                cases.add(HostCase.closedForANamesake(host, inLsf, standings.row(host).standing()));
              } else if (found != null && found.known() && roster.doubtAbout(host).isEmpty()) {
                cases.add(
                    new HostCase(
                        host,
                        inLsf,
                        standings.row(host).standing(),
                        found.health().failures(),
                        found.health().jobs(),
                        Guard.isExempt(exemptions, host, inLsf.name(), now),
                        standings.row(host).linksGoodFor(),
                        found.verifiedFor(),
                        found.part(),
                        false,
                        request));
              } else if (request != null && roster.doubtAbout(host).isEmpty()) {
                cases.add(HostCase.askedToOpen(inLsf, standings.row(host).standing(), request));
              }
            });
    failing =
        judged.entrySet().stream()
            .filter(host -> events.containsKey(host.getKey()))
            .filter(host -> !host.getValue().health().failures().isEmpty())
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    Optional<LsfException> failure = enforcer.carryOut(policy, now, cases, tracker);
    store.update(
        tables -> {
          tables.facts().put(Facts.Fact.BADMIN_FAILURE, enforcer.failureInWords());
          tables
              .decisions()
              .takeOutOfIncidents(
                  cases.stream().filter(HostCase::failsAlone).map(HostCase::host).toList());
          // A round may decide on a host just as its incident is found, and so miss that.
          for (HostCase host : cases) {
            if (host.part() != null && host.wasDecidedOnForItsIncident()) {
              tables.decisions().putIntoIncident(host.host(), host.part().incident());
            }
          }
        });

    Room room =
        roster.room(
            policy.closing(),
            standings,
            host -> !enforcer.isStuck(host) || standings.closureOf(host) != Closure.CLOSING,
            cases);

    Map<String, Instant> excused =
        store.read(tables -> tables.incidents().excusedUntil(now.minus(CounterJudge.MEMORY)));
    // The notice cannot say which rises an incident accounts for, and these hosts have others.
    cases.stream().filter(HostCase::hasOwnFault).map(HostCase::host).forEach(excused::remove);
    Set<String> mistaken =
        Set.copyOf(store.read(tables -> tables.runs().hostsRefusingInVain(now.minus(GATE_RESTS))));
    notices.draft(
        policy,
        roster,
        standings,
        exemptions,
        excused,
        enforcer.isPermitted() && room.lack("", true).isEmpty(),
        host ->
            room.lack(host, true).isPresent()
                || enforcer.isStuck(host)
                || mistaken.contains(host)
                || isSpared(judged.get(host))
                || excused
                    .getOrDefault(host, Instant.EPOCH)
                    .plus(INCIDENT_LINGERS)
                    .isAfter(standings.row(host).time()));
    tracker.unseen().follow(judged, now);
    obstacles.note(policy, tracker, cases, judged, enforcer::isStuck);
    tracker
        .asked()
        .answerTheSettled(tracker, host -> enforcer.isStuck(host) || !enforcer.isPermitted());
    tracker.noteOurClosures();
    othersClosures.follow(tracker, now);
    return failure;
  }

  /**
   * What can be acted on while records of a host wait. A newer one may end any fault. Older ones
   * will date its errors, so until they are in only a bad link closes it, and nothing opens it.
   */
  private static HostAssessment certain(
      String host, HostAssessment found, SpoolReader.Waiting waiting, Standings standings) {
    if (waiting == SpoolReader.Waiting.NOTHING) {
      return found;
    }
    HostAssessment links = found.ofLinksAlone();
    return waiting == SpoolReader.Waiting.OLDER
            && standings.closureOf(host) == Closure.NONE
            && !links.health().failures().isEmpty()
        ? links
        : HostAssessment.unknown(host, "records of it may be on their way");
  }

  /** Whether what the host's gate sees may not close it. */
  private static boolean isSpared(@Nullable HostAssessment host) {
    return host != null
        && (!host.known()
            || !host.health().spentFaults().isEmpty()
            || (host.part() != null && host.part().stage() == IncidentPart.Stage.RETURNING));
  }
}
