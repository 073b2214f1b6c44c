package io.bhealth.report.replay;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Closure;
import io.bhealth.closing.Guard;
import io.bhealth.closing.HostCase;
import io.bhealth.closing.Standing;
import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostEvidence;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.Finding;
import io.bhealth.model.IncidentPart;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Spent;
import io.bhealth.store.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A host's standing in a replay. Openings, exemptions and other people's closures follow the
 * history. A closure that only the replay made has no opening there, so it lasts as long as its
 * failure.
 */
final class ReplayedHost {
  private Situation live;
  private Standing standing;
  private List<Finding> failures = List.of();
  private List<JobId> jobs = List.of();
  private @Nullable IncidentPart part;
  private boolean changed = true;
  private Instant nextLook = Instant.MAX;
  private Instant watchedUntil = Instant.MIN;

  ReplayedHost(Situation live) {
    this.live = live;
    this.standing = live.standing();
  }

  Situation situation() {
    return live;
  }

  Spent spent() {
    return standing.spent();
  }

  void follow(Situation next) {
    Standing was = live.standing();
    Standing is = next.standing();
    boolean spentMore = !is.spent().equals(was.spent());
    if (is.closure() == Closure.SOMEONE_ELSES) {
      standing = standing.with(Closure.SOMEONE_ELSES);
    } else if (was.closure() == Closure.SOMEONE_ELSES
        || ((spentMore || was.closure() != Closure.CLOSING)
            && was.closure().takesRoom()
            && !is.closure().takesRoom())
        || !Objects.equals(is.spent().opening(), was.spent().opening())) {
      standing = new Standing(is.closure(), is.linkDownOnly(), null, is.spent());
    }
    if (spentMore) {
      standing =
          new Standing(standing.closure(), standing.linkDownOnly(), standing.episode(), is.spent());
    }
    live = next;
    changed = true;
  }

  void stir(Triggers.Cause cause, Instant evidenceExpires) {
    changed |= cause != Triggers.Cause.RISE || (failures.isEmpty() && !isClosedInHistory());
    if (cause == Triggers.Cause.SWITCH_PORT_DOWN) {
      watchedUntil = evidenceExpires;
    }
  }

  boolean isDue(Instant now) {
    if (now.isAfter(watchedUntil)) {
      watchedUntil = Instant.MIN;
    }
    boolean watched = failures.isEmpty() && !watchedUntil.equals(Instant.MIN);
    return changed
        || (live.closable() && !isClosedInHistory() && (watched || !now.isBefore(nextLook)));
  }

  void judged(HostAssessment found, HostEvidence evidence, Instant now, Instant newNextLook) {
    failures = found.health().failures();
    jobs = found.health().jobs();
    part = found.part();
    standing = standing.given(failures);
    if (failures.isEmpty() && standing.closure().takesRoom() && !isClosedInHistory()) {
      standing = standing.openedByUs(now, evidence.newest().at());
    }
    nextLook = newNextLook;
    changed = false;
  }

  /** For a host of which there is nothing to judge. */
  void rest() {
    failures = List.of();
    nextLook = Instant.MAX;
    changed = false;
  }

  void undergo(Decision decision) {
    standing = standing.after(decision);
  }

  boolean isAtRest() {
    return failures.isEmpty()
        && !takesRoom()
        && nextLook.equals(Instant.MAX)
        && watchedUntil.equals(Instant.MIN);
  }

  boolean isCandidate() {
    return !failures.isEmpty()
        && Guard.of(standing.closure(), live.closable(), false) == Guard.NONE;
  }

  boolean takesRoom() {
    return standing.closure().takesRoom() && live.lsfName() != null;
  }

  HostCase asCase(Instant now, List<Exemption> exemptions) {
    String lsfName = requireNonNull(live.lsfName());

    return new HostCase(
        live.host(),
        new LsfHost(lsfName, "ok"),
        standing,
        failures,
        jobs,
        Guard.isExempt(exemptions, live.host(), lsfName, now),
        Duration.ZERO,
        null,
        part,
        false,
        null);
  }

  boolean isInIncident() {
    return part != null;
  }

  /** Then it stays closed, whatever its evidence, until the history opens it. */
  private boolean isClosedInHistory() {
    return standing.closure() != Closure.NONE && live.standing().closure() != Closure.NONE;
  }
}
