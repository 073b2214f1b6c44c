package io.bhealth.report.replay;

import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.HostHealth;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Spent;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;

/**
 * Says how long a judgement holds if nothing new arrives, so that most rounds can skip the host.
 */
final class Outlook {
  /** An accepted hardware change ends a fault with no change of link. */
  private static final Duration LONGEST = Duration.ofHours(1);

  private Outlook() {}

  /** {@link Instant#MAX} if only new evidence can change it. */
  static Instant nextLook(
      HostAssessment found, HostEvidence evidence, Instant now, Duration maxAge) {
    HostHealth health = found.health();
    // These change with other hosts' records, or with a record that has no news.
    if (found.part() != null
        || health.findings().stream()
            .anyMatch(
                finding ->
                    !finding.isFailure() && LinkJudge.awaitsManager(finding, health.ports()))) {
      return now;
    }
    Spent.Opening opening = evidence.spent().opening();
    if (health.failures().isEmpty()) {
      return health.spentFaults().isEmpty() || opening == null
          ? Instant.MAX
          : opening.time().plus(HostJudge.GRACE);
    }
    Duration skew = Duration.between(evidence.received(), evidence.newest().at().time()).abs();
    Instant latest = now.plus(LONGEST);
    return health.failures().stream()
        .map(failure -> standsUntil(failure, now, maxAge.minus(skew)))
        .map(end -> end.isAfter(latest) ? latest : end)
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  private static Instant standsUntil(Finding failure, Instant now, Duration life) {
    if (failure.kind() == FindingKind.PHYSICAL_ERRORS && failure.evidence() != null) {
      return failure.evidence().to().plus(life);
    }
    // Any record can end the others: a reboot forgets flaps, and a host's word outranks a sweep's.
    return failure.isState() && failure.cable() == null && !failure.kind().isOfAReading()
        ? Instant.MAX
        : now;
  }
}
