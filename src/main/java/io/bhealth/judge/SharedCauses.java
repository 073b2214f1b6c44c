package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Decision;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.IncidentPart;
import io.bhealth.model.Internal;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.Rise;
import io.bhealth.model.Symptom;
import io.bhealth.model.fabric.CableStep;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A host's symptoms of the last day, and how their incidents stand. What a port counted in an
 * incident is no evidence against its cable. A link that stays out when the others are back is the
 * host's own fault.
 *
 * @param symptoms oldest first
 */
@Internal
public record SharedCauses(List<Symptom> symptoms, Map<Long, Progress> incidents) {
  public static final SharedCauses NONE = new SharedCauses(List.of(), Map.of());

  /** Hosts sample once a minute, so they do not all see a switch return at the same time. */
  private static final Duration RETURN_SPREAD = Duration.ofMinutes(2);

  /** A line so long after hosts were last seen to log it together is a straggler's. */
  public static final Duration STRAGGLING = Duration.ofMinutes(3);

  /** And one that is this late is apart from all that were not. */
  private static final Duration APART = STRAGGLING.plusMinutes(2);

  /**
   * How far an incident is from being over.
   *
   * @param ongoing whether enough hosts are still out to be an incident
   * @param lastReturn by the poller's clock; null if no host is back
   * @param straggler the host that logged its fatal line again after that, if only one did
   */
  public record Progress(
      boolean ongoing, @Nullable Instant lastReturn, @Nullable String straggler) {}

  public boolean excuses(Rise rise) {
    return symptoms.stream()
        .anyMatch(
            symptom ->
                symptom.excuses(rise.port(), rise.counter(), rise.from().time(), rise.to().time()));
  }

  boolean excuses(CableStep step) {
    PortId cabled = step.host() == null ? null : step.host().port();
    return symptoms.stream()
        .anyMatch(symptom -> symptom.excusesSwept(cabled, step.from(), step.to()));
  }

  /** Only the errors of links that stayed up: nothing else would tell that those go on. */
  SharedCauses ofErrors() {
    return new SharedCauses(
        symptoms.stream().filter(symptom -> symptom.kind() == Symptom.Kind.ERRORS).toList(),
        incidents);
  }

  /** Whether incidents account for all that a host was closed for. */
  boolean accountFor(Decision closure) {
    return !closure.findings().isEmpty() && closure.findings().stream().allMatch(this::accountFor);
  }

  public boolean accountFor(Finding finding) {
    return symptoms.stream().anyMatch(symptom -> accountsFor(symptom, finding));
  }

  private boolean accountsFor(Symptom symptom, Finding finding) {
    Evidence evidence = finding.evidence();
    PortId port = finding.port();
    if (evidence == null) {
      return causeOf(finding).filter(symptom::equals).isPresent();
    }
    if (finding.isOfEvents()) {
      return symptom.excusesEvent(evidence.counter(), evidence.to())
          && !isAlone(symptom, evidence.to());
    }
    return finding.cable() != null
        ? symptom.excusesSwept(port, evidence.from(), evidence.to())
        : port != null
            && symptom.excuses(port.name(), evidence.counter(), evidence.from(), evidence.to());
  }

  /** Whether an event came soon after its host logged the like with others, or among them. */
  boolean mayAccountFor(Evidence events) {
    return symptoms.stream()
        .anyMatch(symptom -> symptom.excusesEvent(events.counter(), events.to()));
  }

  /** Whether its host logged it again at some time, when the rest of the incident had stopped. */
  private boolean isAlone(Symptom logged, Instant time) {
    Progress progress = requireNonNull(incidents.get(logged.incident()));
    return logged.host().equals(progress.straggler())
        && requireNonNull(progress.lastReturn()).plus(APART).isBefore(time.minus(logged.skew()));
  }

  /** The incident that a link's state is part of, by the latest such symptom on its port. */
  private Optional<Symptom> causeOf(Finding fault) {
    PortId port = fault.port();
    return symptoms.stream()
        .filter(symptom -> port != null && symptom.port().equals(port.name()))
        .filter(
            symptom ->
                switch (fault.kind()) {
                  case LINK_DOWN -> symptom.kind().isDrop();
                  case LINK_DEGRADED -> symptom.kind() == Symptom.Kind.SLOW;
                  default -> false;
                })
        .reduce((earlier, later) -> later)
        .filter(symptom -> symptom.incident() != null);
  }

  /**
   * Null unless incidents account for all of a host's faults, or, once its links are up, for all
   * that it was closed for.
   *
   * @param closure ours, if it stands
   */
  @Nullable IncidentPart partOf(
      HostHealth health, Optional<Decision> closure, Instant sampled, Instant now) {
    List<Finding> faults =
        health.findings().stream()
            .filter(
                finding -> finding.isFailure() || LinkJudge.awaitsManager(finding, health.ports()))
            .toList();
    if (faults.isEmpty()) {
      boolean up =
          health.ports().stream()
              .allMatch(
                  port ->
                      port.expected() == null
                          || port.onlyWarns()
                          || port.link().state().isUp()
                          || !isOut(port.name()));
      return closure
          .filter(close -> up && accountFor(close))
          .flatMap(
              close ->
                  symptoms.stream()
                      .filter(symptom -> accountsFor(symptom, close.findings().get(0)))
                      .findFirst())
          .map(cause -> part(cause, IncidentPart.Stage.BACK))
          .orElse(null);
    }
    if (!faults.stream()
        .allMatch(fault -> causeOf(fault).filter(cause -> cause.ended() == null).isPresent())) {
      return null;
    }
    Symptom cause = causeOf(faults.get(0)).orElseThrow();
    Progress progress = requireNonNull(incidents.get(cause.incident()));
    Instant back = progress.lastReturn();
    Instant latest = Collections.max(List.of(now, sampled.minus(cause.skew())));
    if (back != null && back.isAfter(cause.latest()) && back.plus(RETURN_SPREAD).isAfter(latest)) {
      return part(cause, IncidentPart.Stage.RETURNING);
    }
    return progress.ongoing() ? part(cause, IncidentPart.Stage.OUT) : null;
  }

  private boolean isOut(PortName port) {
    return symptoms.stream()
        .anyMatch(symptom -> symptom.port().equals(port) && symptom.ended() == null);
  }

  private static IncidentPart part(Symptom cause, IncidentPart.Stage stage) {
    return new IncidentPart(requireNonNull(cause.incident()), stage);
  }
}
