package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.evaluator.Contained;
import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.SharedCauses;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Verification;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows the faults that arise behind someone else's closure. Their opening spends them like any
 * other, but they may never have seen them: so they are told, and the errors stand as a warning.
 */
record UnseenErrors(Store store, Standings standings, Notes notes) {
  private static final Duration WARNING_STANDS = Duration.ofDays(7);

  /** Keeps the errors of closed hosts, which may be old by the opening, and ends warnings. */
  void follow(Map<String, HostAssessment> judged, Instant now) {
    notes.change(
        standings.all().stream().map(HostRow::name).toList(),
        (host, note) -> {
          Closure closure = standings.closureOf(host);
          List<Finding> failures =
              judged.getOrDefault(host, HostAssessment.SOUND).health().failures();
          boolean over =
              closure == Closure.OURS || note.opened().plus(WARNING_STANDS).isBefore(now);
          return note.withUnseen(
                  closure == Closure.NONE ? List.of() : worstAndLatest(note.unseen(), failures))
              .withOverlooked(
                  over ? List.of() : unanswered(host, itsOwn(host, note.overlooked())),
                  note.opened());
        });
  }

  /**
   * What to tell of a host that someone else had closed and has opened. Call it before that is
   * spent.
   */
  List<Finding> atOpening(String host, Instant now) {
    List<Finding> failures =
        store
            .read(tables -> tables.judgements().ofHosts(host))
            .getOrDefault(host, HostAssessment.SOUND)
            .health()
            .failures();
    List<Finding> errors =
        unanswered(
            host,
            worst(itsOwn(host, notes.of(host).unseen()), failures).stream()
                .filter(error -> !error.isState())
                .toList());
    if (!errors.isEmpty()) {
      notes.change(
          List.of(host),
          (same, note) -> note.withOverlooked(worst(note.overlooked(), errors), now));
    }
    return Stream.concat(
            errors.stream(),
            unanswered(host, failures.stream().filter(Finding::isState).toList()).stream())
        .sorted(Finding::worstFirst)
        .toList();
  }

  /** The worst may yet be put down to a shared cause, and is not to hide a later one. */
  private static List<Finding> worstAndLatest(List<Finding> earlier, List<Finding> now) {
    List<Finding> latest = worst(List.of(), now);
    Set<String> renewed = latest.stream().map(Finding::matter).collect(Collectors.toSet());
    return Stream.of(
            worst(earlier, now).stream(),
            earlier.stream().filter(finding -> !renewed.contains(finding.matter())),
            latest.stream())
        .flatMap(findings -> findings)
        .distinct()
        .toList();
  }

  /** The worst of each counter and kind at each place, but for down links. */
  private static List<Finding> worst(List<Finding> earlier, List<Finding> later) {
    Set<String> seen = new HashSet<>();
    return Stream.concat(earlier.stream(), later.stream())
        .filter(finding -> finding.kind() != FindingKind.LINK_DOWN)
        .sorted(Finding::worstFirst)
        .filter(finding -> seen.add(finding.matter()))
        .toList();
  }

  /**
   * Without what a decision of ours has told already, and the errors of ports that have passed a
   * verification since.
   */
  private List<Finding> unanswered(String host, List<Finding> findings) {
    if (findings.isEmpty()) {
      return findings;
    }
    List<Finding> told =
        store.read(tables -> tables.decisions().since(Instant.EPOCH, host, 1)).stream()
            .filter(decision -> decision.action() == Decision.Action.CLOSE)
            .flatMap(decision -> decision.findings().stream())
            .toList();
    Optional<Attempt> latest =
        Contained.attempt(
            () -> store.read(tables -> tables.verifications().latest(standings.row(host))),
            damaged -> Optional.empty());
    return findings.stream()
        .filter(
            finding ->
                !told.contains(finding)
                    && latest.filter(attempt -> clears(attempt, finding)).isEmpty())
        .toList();
  }

  /** Without the errors that have turned out to be an incident's. */
  private List<Finding> itsOwn(String host, List<Finding> errors) {
    if (errors.isEmpty()) {
      return errors;
    }
    SharedCauses shared = store.read(tables -> tables.incidents().ofHost(host, Instant.EPOCH));
    return errors.stream().filter(error -> !shared.accountFor(error)).toList();
  }

  private static boolean clears(Attempt attempt, Finding error) {
    Verification.Result result = attempt.verification().result();
    Proof.Status switchEnd = attempt.switchEnd().status();
    if (result == null
        || error.evidence() == null
        || result.window().start().time().isBefore(error.evidence().to())) {
      return false;
    }
    return error.port() == null
        ? VerificationJudge.judge(attempt).status() == Proof.Status.PASSED
        : (switchEnd == Proof.Status.PASSED || switchEnd == Proof.Status.NOT_SWEPT)
            && VerificationJudge.passedPorts(attempt.verification()).contains(error.port().name());
  }
}
