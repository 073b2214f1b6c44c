package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureNote;
import io.bhealth.closing.ClosureNote.Obstacle;
import io.bhealth.closing.HostCase;
import io.bhealth.config.Config;
import io.bhealth.judge.HostAssessment;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.LsfHost;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Words;
import io.bhealth.store.HostRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends each round: says why a host cannot be closed, or is not opened. A process logs each reason
 * once for as long as it stands. Lists show it too, unless the host's standing says as much.
 */
final class Obstacles {
  private static final Logger LOG = LoggerFactory.getLogger(Obstacles.class);

  private enum Kind {
    EVIDENT,
    NOT_EVIDENT,
    UNCLOSABLE
  }

  private record Reason(String text, Kind kind) {}

  private Map<String, Reason> logged = Map.of();

  void note(
      Config config,
      ClosureTracker tracker,
      List<HostCase> cases,
      Map<String, HostAssessment> judged,
      Predicate<String> stuck) {
    ClosingPolicy policy = config.closing();
    Map<String, HostCase> decided = new HashMap<>();
    cases.forEach(host -> decided.put(host.host(), host));
    Map<String, Reason> reasons = new TreeMap<>(NaturalOrder::compare);
    for (HostRow row : tracker.standings().all()) {
      String host = row.name();
      HostAssessment found = judged.getOrDefault(host, HostAssessment.SOUND);
      Optional<String> doubt = tracker.roster().doubtAbout(host);
      Optional<String> objection = tracker.ownership().objection(host);
      Closure closure = row.standing().closure();
      HostCase facts = decided.get(host);
      Obstacle before = tracker.notes().of(host).obstacle();
      Reason reason = null;
      if (doubt.isPresent()) {
        boolean matters =
            !tracker.roster().identity(host).presence().isGone()
                && (row.isHeard() || !found.health().failures().isEmpty());
        reason =
            matters
                ? new Reason(
                    "cannot be " + (closure.takesRoom() ? "opened: " : "closed: ") + doubt.get(),
                    Kind.UNCLOSABLE)
                : null;
      } else if (objection.isPresent()) {
        reason = new Reason("stays closed: " + objection.get(), Kind.NOT_EVIDENT);
      } else if (before != null
          && !before.unclosable()
          && (closure == Closure.SOMEONE_ELSES || !found.known())) {
        // Nobody looks again at a closure that was handed over, nor at a host whose records wait.
        reason = new Reason(before.text(), Kind.NOT_EVIDENT);
      } else if (facts != null && stuck.test(host)) {
        reason = new Reason("badmin fails on it", Kind.NOT_EVIDENT);
      } else if (facts != null && closure == Closure.OURS) {
        reason = toOpening(policy, facts, found);
      } else if (facts != null && !closure.takesRoom() && !facts.failures().isEmpty()) {
        reason = toClosing(facts, closure);
      }
      if (reason != null) {
        reasons.put(host, reason);
      }
    }
    tracker
        .notes()
        .change(
            tracker.standings().all().stream().map(HostRow::name).toList(),
            (host, note) -> {
              Reason reason = reasons.get(host);
              return note.withReopening(reopening(config, tracker, host))
                  .withObstacle(
                      reason == null || reason.kind == Kind.EVIDENT
                          ? null
                          : new Obstacle(reason.text, reason.kind == Kind.UNCLOSABLE));
            });
    log(reasons);
  }

  private static ClosureNote.@Nullable Reopening reopening(
      Config config, ClosureTracker tracker, String host) {
    if (!tracker.standings().closureOf(host).takesRoom()) {
      return null;
    }
    LsfHost listed = tracker.roster().joined().get(host);
    return new ClosureNote.Reopening(
        listed != null
            && config.closing().reopens(host)
            && config.closing().enforcesOn(host, listed.name()),
        config.verifyMinDuration());
  }

  /** A hold and a would-close are decisions, and are logged as such. */
  private static @Nullable Reason toClosing(HostCase host, Closure closure) {
    String fails = "fails, and is not closed by bhealth: ";
    if (host.exempt() || closure == Closure.SOMEONE_ELSES) {
      return new Reason(
          fails + (host.exempt() ? "it is exempt" : "someone else has it closed"), Kind.EVIDENT);
    }
    return host.lsf().hidesClosure()
        ? new Reason("cannot be closed while LSF shows it " + host.lsf().status(), Kind.NOT_EVIDENT)
        : null;
  }

  private static Reason toOpening(ClosingPolicy policy, HostCase host, HostAssessment found) {
    if (!host.failures().isEmpty() && host.verifiedFor() == null && found.obstacle() == null) {
      return new Reason("stays closed while its fault stands", Kind.EVIDENT);
    }
    String why;
    if (!policy.reopens(host.host())) {
      why = "closing.reopen leaves that to a person";
    } else if (!policy.enforcesOn(host.host(), host.lsf().name())) {
      why = "bhealth no longer enforces on it";
    } else if (host.lsf().hidesClosure()) {
      why = "LSF shows it " + host.lsf().status();
    } else if (host.standing().linkDownOnly() && host.failures().isEmpty()) {
      why = "its links have not been back for long enough";
    } else {
      why = Objects.requireNonNullElse(found.obstacle(), "no verification has proved a repair");
    }
    return new Reason("stays closed: " + why, Kind.NOT_EVIDENT);
  }

  /** One line for all the hosts that have come to have one reason. */
  private void log(Map<String, Reason> reasons) {
    Map<Reason, List<String>> fresh = new LinkedHashMap<>();
    reasons.forEach(
        (host, reason) -> {
          if (!reason.equals(logged.get(host))) {
            fresh.computeIfAbsent(reason, unused -> new ArrayList<>()).add(host);
          }
        });
    fresh.forEach(
        (reason, hosts) -> {
          String line = Words.printable(String.join(", ", hosts) + ": " + reason.text);
          if (reason.kind == Kind.UNCLOSABLE) {
            LOG.warn("{}; see `bhealth doctor`", line);
          } else {
            LOG.info("{}", line);
          }
        });
    logged = reasons;
  }
}
