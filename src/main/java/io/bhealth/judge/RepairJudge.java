package io.bhealth.judge;

import io.bhealth.model.Moment;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Verification;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Says whether a verification vouches for a host now. It has to have passed at both ends, lately
 * and in the host's present boot, with no fault since it began: so whatever closed the host came
 * before it. Earlier rises do not count, however young. The host's evidence is ordered by its own
 * uptime and the sweeps' by the poller's clock, so a wrong clock on the host changes nothing.
 */
final class RepairJudge {
  private RepairJudge() {}

  /** What keeps the host's latest verification from reopening it. */
  static Optional<String> obstacle(
      Attempt attempt, HostEvidence host, HostHealth health, Instant oldest) {
    Verification.Result result = attempt.verification().result();
    Instant ended = attempt.ended();
    Proof.Status status = VerificationJudge.judge(attempt).status();
    if (result == null
        || ended == null
        || (status != Proof.Status.PASSED && status != Proof.Status.AWAITING_SWEEP)) {
      return Optional.of("its latest verification has not passed");
    }
    Moment end = result.window().end();
    if (!end.bootId().equals(host.newest().at().bootId())) {
      return Optional.of("it has rebooted since its latest verification");
    }
    if (ended.isBefore(oldest)) {
      return Optional.of("its latest verification is older than closing.max_age");
    }
    return faultSince(attempt, end, host, health)
        .map(fault -> "since its latest verification, " + fault)
        .or(
            () ->
                status == Proof.Status.PASSED
                    ? Optional.empty()
                    : Optional.of("a sweep is awaited, to see the switch end"));
  }

  /** Up to {@code end} the verification's own window speaks for the host's end. */
  private static Optional<String> faultSince(
      Attempt attempt, Moment end, HostEvidence host, HostHealth health) {
    Predicate<Moment> later =
        moment ->
            moment.bootId().equals(end.bootId()) && moment.uptime().compareTo(end.uptime()) > 0;
    return Stream.of(
            health.failures().stream()
                .filter(failure -> failure.kind().isLinkState())
                .map(failure -> failure.place() + " fails: " + failure.message()),
            host.rises().stream()
                .filter(rise -> VerificationJudge.mustBeStill(rise.counter()))
                .filter(rise -> later.test(rise.to()) || rise.from().equals(end))
                .map(rise -> rise.counter() + " has risen on " + rise.port()),
            host.linkChanges().stream()
                .filter(change -> change.isMaterial() && later.test(change.at()))
                .map(change -> "the link of " + change.port() + " has changed"),
            host.switchEnd().steps().stream()
                .filter(
                    step ->
                        step.to().isAfter(attempt.startSweptBy())
                            && !VerificationJudge.rises(step.deltas()).isEmpty())
                .map(
                    step ->
                        step.cable() + " shows " + VerificationJudge.risesInWords(step.deltas())))
        .flatMap(faults -> faults)
        .findFirst();
  }
}
