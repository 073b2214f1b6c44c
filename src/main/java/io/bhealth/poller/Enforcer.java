package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureEvent;
import io.bhealth.closing.Decider;
import io.bhealth.closing.HostCase;
import io.bhealth.closing.Room;
import io.bhealth.config.Config;
import io.bhealth.config.LiveConfig;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Decision;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Words;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Collectors;

/**
 * Carries out decisions. A close or open is checked against the host's state at that moment, stored
 * as an intent, run on that one host, and then confirmed. A host whose command fails gives its room
 * under the cap to the next, and goes to the back of the queue.
 */
final class Enforcer {
  /** A round gives up on LSF once failed commands have taken this many of {@code lsf.timeout}. */
  private static final int MOST_TIMEOUTS = 2;

  private static final int MOST_RETRIES = 3;
  private static final int MOST_NAMED = 5;

  private final Lsf lsf;
  private final LiveConfig live;
  private final Clock clock;

  /** The hosts whose last command came to nothing, each with its place in the queue. */
  private final Map<String, Long> stuck = new HashMap<>();

  private long lastPlace;
  private boolean denied;
  private String lastFailure = "";

  Enforcer(Lsf lsf, LiveConfig live, Clock clock) {
    this.lsf = lsf;
    this.live = live;
    this.clock = clock;
  }

  /** False from when LSF refuses this account until it accepts it. */
  boolean isPermitted() {
    return !denied;
  }

  /** Empty unless some host's last command failed. */
  String failureInWords() {
    return stuck.isEmpty() && !denied
        ? ""
        : "badmin fails"
            + stuck.keySet().stream()
                .sorted(NaturalOrder::compare)
                .limit(MOST_NAMED)
                .map(host -> " on " + host)
                .collect(Collectors.joining(","))
            + (stuck.size() > MOST_NAMED ? " and " + (stuck.size() - MOST_NAMED) + " more" : "")
            + ", so what should be closed may be open"
            + lastFailure;
  }

  boolean isStuck(String host) {
    return stuck.containsKey(host);
  }

  void sendToTheBack(String host) {
    stuck.put(host, ++lastPlace);
  }

  /**
   * Decides on the cases and acts, for as long as the policy stands.
   *
   * @return the last failure of a command on one host
   */
  Optional<LsfException> carryOut(
      Config policy, Instant now, List<HostCase> cases, ClosureTracker tracker)
      throws LsfException {
    stuck
        .keySet()
        .retainAll(
            cases.stream()
                .filter(
                    host ->
                        host.request() != null
                            || policy.closing().enforcesOn(host.host(), host.lsf().name()))
                .filter(host -> !host.failures().isEmpty() || host.standing().closure().takesRoom())
                .map(HostCase::host)
                .collect(Collectors.toSet()));
    Map<String, HostCase> left = new LinkedHashMap<>();
    cases.forEach(host -> left.put(host.host(), host));
    List<String> commanded = new ArrayList<>();
    Duration timeout = policy.lsf().timeout();
    Duration patience = timeout.multipliedBy(MOST_TIMEOUTS);
    LsfException failure = null;
    boolean roomInDoubt = false;
    int retries = 0;
    Queue<Decision> queue = decide(policy, now, cases, left.values(), tracker);
    while (!queue.isEmpty() && patience.compareTo(Duration.ZERO) > 0) {
      Decision decision = queue.remove();
      String host = decision.host();
      left.remove(host);
      if (decision.action() == Decision.Action.WOULD_CLOSE
          || decision.action() == Decision.Action.HOLD) {
        // The next round may find that room free, and a hold sets off an alarm.
        if (!roomInDoubt || decision.action() != Decision.Action.HOLD) {
          tracker.standings().apply(host, new ClosureEvent.Decided(decision));
        }
        continue;
      }
      if (!live.stands(policy) || (isStuck(host) && ++retries > MOST_RETRIES)) {
        break;
      }
      Instant began = clock.instant();
      try {
        if (command(policy, decision, tracker)) {
          stuck.remove(host);
          commanded.add(host);
          continue;
        }
      } catch (LsfException e) {
        failure = e;
        lastFailure = ": " + Words.printable(String.valueOf(e.getMessage()));
        if (e.isPermissionDenied()) {
          denied = true;
          tracker.standings().apply(host, new ClosureEvent.NotDone());
          break;
        }
        sendToTheBack(host);
        // A command that was killed may yet take effect, so it keeps its room for this round.
        if (since(began).compareTo(timeout) < 0) {
          settle(host, tracker);
        }
        roomInDoubt |= tracker.standings().closureOf(host).isInDoubt();
      }
      patience = patience.minus(since(began));
      queue = decide(policy, now, cases, left.values(), tracker);
    }
    tracker.inspect(commanded);
    return Optional.ofNullable(failure);
  }

  private Queue<Decision> decide(
      Config policy,
      Instant now,
      List<HostCase> all,
      Collection<HostCase> left,
      ClosureTracker tracker) {
    Room room = tracker.roster().room(policy.closing(), tracker.standings(), host -> true, all);
    return new ArrayDeque<>(
        new Decider(policy.closing()).decide(now, List.copyOf(left), room, stuck));
  }

  /** Returns whether the command ran. */
  private boolean command(Config policy, Decision decision, ClosureTracker tracker)
      throws LsfException {
    String host = decision.host();
    boolean closing = decision.action() == Decision.Action.CLOSE;
    if (!closing && tracker.ownership().byHistory(host) == Ownership.Owner.OTHERS) {
      // Someone has closed it too, behind our comment. It is theirs to open.
      tracker.standings().apply(host, new ClosureEvent.SeenClosed(false));
      return false;
    }
    HostDetail detail = tracker.inspect(List.of(host)).get(host);
    if (detail == null
        || !(closing
            ? detail.host().isOpen()
            : detail.host().isClosedByAdministrator()
                && tracker.standings().closureOf(host) == Closure.OURS
                && tracker.ownership().objection(host).isEmpty())) {
      return false;
    }
    tracker.standings().apply(host, new ClosureEvent.Decided(decision));
    // Asking LSF and storing the intent take time, in which the mode may have changed.
    if (!live.stands(policy)) {
      tracker.standings().apply(host, new ClosureEvent.NotDone());
      return false;
    }
    if (closing) {
      lsf.close(tracker.roster().lsfName(host), decision.reason());
    } else {
      lsf.open(tracker.roster().lsfName(host), decision.reason());
    }
    denied = false;
    return true;
  }

  /** Asks what came of a command that failed. If LSF cannot say, it is down for every host. */
  private static void settle(String host, ClosureTracker tracker) throws LsfException {
    if (tracker.standings().closureOf(host).isInDoubt()) {
      HostDetail detail = tracker.inspect(List.of(host)).get(host);
      if (detail != null && detail.host().isOpen()) {
        tracker.seenOpen(host);
      }
    }
  }

  private Duration since(Instant start) {
    return Duration.between(start, clock.instant()).abs();
  }
}
