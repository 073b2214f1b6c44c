package io.bhealth.poller;

import io.bhealth.judge.SweptVerificationJudge;
import io.bhealth.model.Decision;
import io.bhealth.model.PortName;
import io.bhealth.model.PortWindow;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.store.Cables;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import io.bhealth.store.Verifications;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Settles the switch end of each verification. It has a say if a sweep of the last day knows the
 * host's cable, or if the host was closed for what a sweep saw.
 */
final class VerificationExaminer {
  private static final Duration RECENT = Duration.ofDays(1);

  private final Store store;
  private final Clock clock;

  VerificationExaminer(Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Whether a verification has begun or ended since the last call. */
  boolean takeSweepWish() {
    boolean wanted = store.read(tables -> tables.verifications().wantSweep());
    if (wanted) {
      store.update(tables -> tables.verifications().sweepWasAsked());
    }
    return wanted;
  }

  /** Call once new sweeps are examined. Returns whether any was settled. */
  boolean examine() {

    boolean settled = false;
    for (Verifications.Awaiting awaiting :
        store.read(tables -> tables.verifications().awaitingSweep())) {
      long last = store.read(tables -> tables.sweeps().lastExamined()).map(SweepRow::id).orElse(0L);
      Attempt attempt = awaiting.attempt();
      boolean overdue =
          Objects.requireNonNull(attempt.ended()).plus(RECENT).isBefore(clock.instant());
      if (last == awaiting.sweptTo() && !overdue) {
        continue;
      }
      Proof proof =
          store
              .read(tables -> switchEnd(tables, awaiting, last))
              .orElse(
                  overdue
                      ? Proof.of(
                          Proof.Status.NOT_PROVEN, "no sweep saw the host's cables within a day")
                      : attempt.switchEnd());
      store.update(tables -> tables.verifications().setSwitchEnd(attempt, proof, last));
      settled |= proof.status() != Proof.Status.AWAITING_SWEEP;
    }
    return settled;
  }

  private static Optional<Proof> switchEnd(
      Tables tables, Verifications.Awaiting awaiting, long last) {
    Attempt attempt = awaiting.attempt();
    Instant ended = Objects.requireNonNull(attempt.ended());
    List<SwitchPort> ports = switchPorts(tables, attempt);
    Instant lastSweep = tables.sweeps().find(last).map(SweepRow::time).orElse(Instant.EPOCH);
    boolean known = !ports.isEmpty() && lastSweep.plus(RECENT).isAfter(attempt.began());
    // Once a sweep is awaited, one that loses sight of the cable must not end the wait.
    if (awaiting.sweptTo() < 0 && !known && !wasClosedAtTheSwitch(tables, attempt.host())) {
      return Optional.of(Proof.of(Proof.Status.NOT_SWEPT));
    }
    if (lastSweep.isBefore(ended)) {
      return Optional.empty();
    }
    List<SweepRow> around = tables.sweeps().around(attempt.startSweptBy(), lastSweep);
    Sweep before =
        around.stream()
            .filter(row -> !row.time().isAfter(attempt.startSweptBy()))
            .findFirst()
            .map(tables.sweeps()::load)
            .orElse(null);
    List<CableStep> steps = tables.cables().stepsOf(attempt.host(), ended, lastSweep);
    return around.stream()
        .filter(
            row -> row.id() > awaiting.sweptTo() && row.id() <= last && !row.time().isBefore(ended))
        .flatMap(
            row ->
                SweptVerificationJudge.judge(
                    attempt, ports, before, tables.sweeps().load(row), steps)
                    .stream())
        .findFirst();
  }

  private static List<SwitchPort> switchPorts(Tables tables, Attempt attempt) {
    List<PortName> verified =
        attempt.verification().tried().stream().map(PortWindow::name).toList();
    return tables.cables().plugsOf(attempt.host()).stream()
        .filter(plug -> plug.port() == null || verified.contains(plug.port()))
        .map(Cables.Plug::switchPort)
        .toList();
  }

  private static boolean wasClosedAtTheSwitch(Tables tables, String host) {
    return tables.decisions().since(Instant.EPOCH, host, 1).stream()
        .filter(decision -> decision.action() == Decision.Action.CLOSE)
        .flatMap(decision -> decision.findings().stream())
        .anyMatch(finding -> finding.cable() != null);
  }
}
