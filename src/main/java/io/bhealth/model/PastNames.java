package io.bhealth.model;

import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.HostEnd;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts what was stored under a port's former names under the name that it has in a later look. */
@Internal
public record PastNames(List<PortStatus> ports) {
  public boolean anyRenamed() {
    return ports.stream().anyMatch(port -> !port.traits().formerNames().isEmpty());
  }

  /**
   * Today's name of the port that had this name at that time; one that no port has, if it is gone.
   */
  public PortName today(PortName name, Instant then) {
    boolean passedOn = false;
    PortName today = name;
    Instant until = Instant.MAX;
    for (PortStatus port : ports) {
      for (PortTraits.FormerName former : port.traits().formerNames()) {
        if (former.until().isAfter(then)) {
          passedOn |= port.name().equals(name);
          if (former.name().equals(name) && former.until().isBefore(until)) {
            today = port.name();
            until = former.until();
          }
        }
      }
    }
    return passedOn && until.equals(Instant.MAX)
        ? new PortName(name.device() + "@gone", name.number())
        : today;
  }

  public List<Rise> rises(List<Rise> rises) {
    return rises.stream().map(rise -> rise.on(today(rise.port(), rise.to().time()))).toList();
  }

  public List<LinkChange> changes(List<LinkChange> changes) {
    return changes.stream()
        .map(
            change ->
                new LinkChange(
                    today(change.port(), change.at().time()),
                    change.from(),
                    change.to(),
                    change.at()))
        .toList();
  }

  public List<Symptom> symptoms(List<Symptom> symptoms) {
    return symptoms.stream()
        .map(symptom -> symptom.on(today(symptom.port(), symptom.seen())))
        .toList();
  }

  public List<CableStep> steps(List<CableStep> steps) {
    return steps.stream().map(this::step).toList();
  }

  public Decision decision(Decision decision) {
    return new Decision(
        decision.time(),
        decision.host(),
        decision.action(),
        decision.reason(),
        decision.findings().stream()
            .map(
                finding ->
                    finding.at(
                        finding.host(), id(finding.port(), decision.time()), finding.cable()))
            .toList(),
        decision.jobs(),
        decision.incident());
  }

  private CableStep step(CableStep step) {
    HostEnd end = step.host();
    return end == null
        ? step
        : step.leadingTo(
            new HostEnd(end.host(), id(end.port(), step.to()), end.expected(), end.described()));
  }

  /** The poller dated these, and may not have heard of a rename yet, so the GUID goes first. */
  private @Nullable PortId id(@Nullable PortId id, Instant then) {
    if (id == null) {
      return null;
    }
    List<PortName> alike =
        ports.stream()
            .filter(
                port ->
                    id.guid() != null
                        && id.guid().equals(port.guid())
                        && id.name().number() == port.name().number())
            .map(PortStatus::name)
            .toList();
    return new PortId(
        alike.size() == 1 ? alike.get(0) : today(id.name(), then),
        id.guid(),
        id.pciAddress(),
        id.cable());
  }
}
