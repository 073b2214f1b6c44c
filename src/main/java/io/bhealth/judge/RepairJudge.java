package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Counter;
import io.bhealth.model.Decision;
import io.bhealth.model.Delta;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.Moment;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.RunWindow;
import io.bhealth.model.SamePorts;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says whether verifications vouch for a host now. Each port that failed has to have passed at both
 * ends, lately and in the host's present boot, with no fault since that verification began: so
 * whatever closed the host came before it. Earlier rises do not count, however young. The host's
 * evidence is ordered by its own uptime and the sweeps' by the poller's clock, so a wrong clock on
 * the host changes nothing.
 */
final class RepairJudge {
  /**
   * Both are null if nothing has been tried.
   *
   * @param verifiedFor the shortest of the passes, if every port that failed has one
   */
  record Ruling(@Nullable Duration verifiedFor, @Nullable String obstacle) {}

  /** One port's part in a verification that has ended, as the host's end saw it. */
  private record Outcome(Attempt attempt, RunWindow window, Instant ended, Proof proof) {}

  private final HostEvidence host;
  private final HostHealth health;
  private final Instant oldest;
  private final double minLoad;

  RepairJudge(HostEvidence host, HostHealth health, Instant oldest, double minLoad) {
    this.host = host;
    this.health = health;
    this.oldest = oldest;
    this.minLoad = minLoad;
  }

  Ruling judge(OurClosure closure) {
    List<Attempt> attempts = closure.attempts();
    if (attempts.isEmpty()) {
      return new Ruling(null, null);
    }
    Map<PortName, Outcome> outcomes = outcomes(attempts);
    List<PortName> failed = failedPorts(closure, outcomes);
    if (failed.isEmpty() || attempts.get(attempts.size() - 1).ended() == null) {
      return new Ruling(null, "its latest verification has not passed");
    }
    List<Duration> passes = new ArrayList<>();
    for (PortName port : failed) {
      Outcome outcome = outcomes.get(port);
      if (outcome == null) {
        return new Ruling(null, port + " has not passed a verification");
      }
      Optional<String> obstacle = obstacle(port, outcome).or(() -> unread(closure, port, outcome));
      if (obstacle.isPresent()) {
        return new Ruling(null, obstacle.get());
      }
      passes.add(outcome.window().length());
    }
    return new Ruling(Collections.min(passes), null);
  }

  /** Each port's latest, by today's names. Lying idle beside another port's load undoes nothing. */
  private Map<PortName, Outcome> outcomes(List<Attempt> attempts) {
    Map<PortName, Outcome> outcomes = new HashMap<>();
    for (Attempt attempt : attempts) {
      Verification verification = attempt.verification();
      Verification.Result result = verification.result();
      Instant ended = attempt.ended();
      if (result == null || ended == null) {
        continue;
      }
      SamePorts same =
          new SamePorts(
              result.window().ports().stream().map(PortWindow::status).toList(), health.ports());
      double required = Math.max(minLoad, verification.trial().minLoad());
      double busiest =
          verification.tried().stream().mapToDouble(port -> load(port, result)).max().orElse(0);
      for (PortWindow port : verification.tried()) {
        Proof proof = VerificationJudge.judge(verification, List.of(port), required);
        PortStatus today = same.later(port.name());
        boolean bystander =
            proof.status() == Proof.Status.NOT_PROVEN
                && load(port, result) < Math.min(busiest, required);
        if (today != null && !(bystander && outcomes.containsKey(today.name()))) {
          outcomes.put(today.name(), new Outcome(attempt, result.window(), ended, proof));
        }
      }
    }
    return outcomes;
  }

  private static double load(PortWindow port, Verification.Result result) {
    return Objects.requireNonNullElse(port.load(result.window().length()), 0.0);
  }

  /**
   * The ports that closed the host, and those that have failed since. Where the closure names none
   * that could close it today, every port has to prove itself.
   */
  private List<PortName> failedPorts(OurClosure closure, Map<PortName, Outcome> outcomes) {
    List<PortName> all =
        health.ports().stream()
            .filter(port -> port.isInUse() && !port.onlyWarns())
            .map(PortStatus::name)
            .toList();
    List<Finding> causes = closure.decision().map(Decision::findings).orElse(List.of());
    Set<PortName> failed = portsOf(causes);
    if (Collections.disjoint(failed, all)
        || Stream.concat(causes.stream(), health.failures().stream())
            .anyMatch(failure -> failure.port() == null)) {
      return all;
    }
    failed.addAll(portsOf(health.failures()));
    failed.addAll(portsOf(closure.since()));
    Instant closed = closure.decision().orElseThrow().time();
    outcomes.forEach(
        (port, outcome) -> {
          boolean faulty =
              outcome.proof().status() == Proof.Status.FAILED
                  || (outcome.attempt().switchEnd().status() == Proof.Status.FAILED
                      && risesAtTheSwitch(port, outcome).findAny().isPresent());
          if (faulty && (outcome.ended().isAfter(closed) || outcome.ended().isAfter(oldest))) {
            failed.add(port);
          }
        });
    return all.stream().filter(failed::contains).toList();
  }

  private Set<PortName> portsOf(List<Finding> findings) {
    return new HashSet<>(PortsToday.of(findings, health.ports()));
  }

  private Optional<String> obstacle(PortName port, Outcome outcome) {
    Proof proof = VerificationJudge.bothEnds(outcome.proof(), outcome.attempt().switchEnd());
    if (proof.status() != Proof.Status.PASSED && proof.status() != Proof.Status.AWAITING_SWEEP) {
      return Optional.of(
          port
              + " has not passed its latest verification"
              + proof.reasons().stream()
                  .limit(1)
                  .map(why -> " (" + why + ")")
                  .collect(Collectors.joining()));
    }
    if (!outcome.window().end().bootId().equals(host.newest().at().bootId())) {
      return Optional.of("it has rebooted since its latest verification of " + port);
    }
    if (outcome.ended().isBefore(oldest)) {
      return Optional.of("its latest verification is older than closing.max_age for " + port);
    }
    return faultSince(port, outcome)
        .map(fault -> "since its latest verification, " + fault)
        .or(
            () ->
                proof.status() == Proof.Status.PASSED
                    ? Optional.empty()
                    : Optional.of("a sweep is awaited, to see the switch end"));
  }

  /**
   * What a program read has to have been read again: a reading that is missing is not a good one.
   */
  private Optional<String> unread(OurClosure closure, PortName port, Outcome outcome) {
    return closure.decision().map(Decision::findings).orElse(List.of()).stream()
        .filter(
            cause ->
                cause.cable() == null
                    && portsOf(List.of(cause)).contains(port)
                    && !wasReadAgain(cause, port, outcome))
        .findFirst()
        .map(
            cause ->
                "what "
                    + port
                    + " was closed for ("
                    + cause.summary()
                    + ") could not be read in its verification");
  }

  private boolean wasReadAgain(Finding cause, PortName port, Outcome outcome) {
    Evidence rise = cause.evidence();
    if (rise != null) {
      return !Counter.isPeriodic(rise.counter())
          || outcome.window().ports().stream()
              .anyMatch(
                  one ->
                      one.name().equals(port)
                          && one.deltas().getOrDefault(rise.counter(), Delta.UNKNOWN).certainty()
                              == Delta.Certainty.EXACT);
    }
    return !cause.kind().isOfAReading()
        || host.newest().observations().stream()
            .anyMatch(
                one ->
                    one.isPeriodic()
                        && port.equals(one.port())
                        && requireNonNull(Catalogue.row(one.signal())).kind() == cause.kind()
                        && !one.at().since(outcome.window().end()).isNegative());
  }

  /** Up to its end, the verification's own window speaks for the host's end. */
  private Optional<String> faultSince(PortName port, Outcome outcome) {
    Moment end = outcome.window().end();
    Predicate<Moment> later =
        moment ->
            moment.bootId().equals(end.bootId()) && moment.uptime().compareTo(end.uptime()) > 0;
    return Stream.of(
            health.failures().stream()
                .filter(failure -> failure.isState() && mayBeAt(failure.port(), port))
                .map(failure -> failure.place() + " fails: " + failure.message()),
            host.rises().stream()
                .filter(
                    rise ->
                        rise.port().equals(port) && VerificationJudge.mustBeStill(rise.counter()))
                .filter(rise -> later.test(rise.to()) || rise.from().equals(end))
                .map(rise -> rise.counter() + " has risen on " + port),
            health.failures().stream()
                .filter(
                    failure ->
                        failure.isOfEvents()
                            && mayBeAt(failure.port(), port)
                            && requireNonNull(failure.evidence()).to().isAfter(end.time()))
                .map(failure -> failure.place() + " has logged: " + failure.summary()),
            host.linkChanges().stream()
                .filter(
                    change ->
                        change.port().equals(port)
                            && change.isMaterial()
                            && later.test(change.at()))
                .map(change -> "the link of " + port + " has changed"),
            risesAtTheSwitch(port, outcome))
        .flatMap(faults -> faults)
        .findFirst();
  }

  private Stream<String> risesAtTheSwitch(PortName port, Outcome outcome) {
    return host.switchEnd().steps().stream()
        .filter(step -> mayBeAt(requireNonNull(step.host()).port(), port))
        .filter(
            step ->
                step.to().isAfter(outcome.attempt().startSweptBy())
                    && !VerificationJudge.rises(step.deltas()).isEmpty())
        .map(step -> step.cable() + " shows " + VerificationJudge.risesInWords(step.deltas()));
  }

  /** A sweep cannot always tell which of a host's ports a cable leads to. */
  private static boolean mayBeAt(@Nullable PortId seen, PortName port) {
    return seen == null || seen.name().equals(port);
  }
}
