package io.bhealth.report.ticket;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.judge.PortsToday;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.CableId;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostChange;
import io.bhealth.model.HostNote;
import io.bhealth.model.Link;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Trial;
import io.bhealth.report.Cabling;
import io.bhealth.report.ClosedHost;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostReport;
import io.bhealth.report.HostSummary;
import io.bhealth.report.ProofLoad;
import io.bhealth.report.text.VerifyText;
import io.bhealth.store.Cables;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the ticket of a host from its report. */
final class HostTicket {
  private final HostReport report;
  private final Racks racks;
  private final String host;
  private final List<Finding> evidence;

  private HostTicket(HostReport report, Racks racks) {
    this.report = report;
    this.racks = racks;
    this.host = report.summary().name();
    this.evidence = evidence(report);
  }

  static Ticket of(Tables tables, Config config, Racks racks, String host, Instant now) {
    Instant decided =
        tables.decisions().since(Instant.EPOCH, host, 1).stream()
            .map(Decision::time)
            .findFirst()
            .orElse(now);
    HostReport report =
        new HostQuery(tables, Judges.ofHosts(StoredMembers.widen(tables, config)), now)
            .report(host, decided.minus(Ticket.HISTORY));
    HostTicket ticket = new HostTicket(report, racks);
    ClosedHost closed = report.closed();
    List<JobSummary> running =
        closed != null ? closed.running() : ClosedHost.runningOn(tables, host, now);
    return new Ticket(
        host,
        report.summary(),
        closed,
        now,
        ticket.caveats(),
        ticket.cables(),
        ticket.evidence,
        ticket.tried(),
        List.of(host),
        running.stream().limit(Ticket.MOST_JOBS).toList(),
        running.size() > Ticket.MOST_JOBS,
        closed != null ? closed.wayBack() : ticket.proof(config.verifyMinDuration()));
  }

  /** A host that was only held, or would have been closed, loses its findings with time as well. */
  private static List<Finding> evidence(HostReport report) {
    HostSummary host = report.summary();
    List<Decision> decisions = report.decisions();
    Decision last = decisions.isEmpty() ? null : decisions.get(decisions.size() - 1);
    List<Finding> past =
        report.closed() == null && last != null && last.action() != Decision.Action.OPEN
            ? Finding.beyond(last.findings(), host.failures())
            : report.pastCause();
    return Stream.of(
            host.failures(), past, host.spentFaults(), Finding.beyond(host.findings(), past))
        .flatMap(List::stream)
        .filter(finding -> finding.kind().needsRepair())
        .distinct()
        .toList();
  }

  private List<String> caveats() {
    return Stream.concat(
            report.caveats().stream(),
            report.summary().findings().stream()
                .filter(finding -> finding.kind() == FindingKind.UNMEASURED)
                .map(finding -> finding.place() + ": " + finding.message()))
        .toList();
  }

  /** The ports at fault, or else all that are in use. */
  private List<PortName> ports() {
    List<PortName> atFault = PortsToday.of(evidence, report.ports());
    return !atFault.isEmpty()
        ? atFault
        : report.ports().stream().filter(PortStatus::isInUse).map(PortStatus::name).toList();
  }

  private List<Ticket.Connection> cables() {
    Location location = racks.ofHost(host);
    List<Ticket.Connection> cables = ports().stream().map(port -> cable(port, location)).toList();
    if (!cables.isEmpty()) {
      return cables;
    }
    // Only sweeps have seen this host, if anything has.
    Ticket.End near = new Ticket.OnHost(host, null, location);
    List<Cables.Plug> plugs = report.cabling().plugs();
    return plugs.isEmpty()
        ? List.of(new Ticket.Connection(near, null, Link.UNKNOWN, null, null, null))
        : plugs.stream()
            .map(
                plug ->
                    new Ticket.Connection(
                        near, onSwitch(plug.switchPort()), Link.UNKNOWN, null, null, null))
            .toList();
  }

  private Ticket.Connection cable(PortName name, Location location) {
    Optional<PortStatus> today =
        report.ports().stream().filter(port -> port.name().equals(name)).findFirst();
    List<Finding> own =
        evidence.stream()
            .filter(finding -> PortsToday.of(List.of(finding), report.ports()).contains(name))
            .toList();
    List<PortId> atFault =
        own.stream().flatMap(finding -> Stream.ofNullable(finding.port())).toList();
    // An adapter that has fallen off the bus is known by what it last was.
    PortId port =
        Stream.concat(today.map(PortId::of).stream(), atFault.stream())
            .min(Comparator.comparing(one -> one.guid() == null && one.pciAddress() == null))
            .orElse(new PortId(name, null, null));
    List<CableId> failed = atFault.stream().flatMap(one -> Stream.ofNullable(one.cable())).toList();
    CableId module = port.cable() != null || failed.isEmpty() ? port.cable() : failed.get(0);
    return new Ticket.Connection(
        new Ticket.OnHost(host, port, location),
        switchEnd(name, own).map(this::onSwitch).orElse(null),
        today.map(PortStatus::link).orElse(Link.MISSING),
        module,
        failed.stream().filter(one -> !one.equals(module)).findFirst().orElse(null),
        report.sources().knownCableIn(name).orElse(null));
  }

  /**
   * Sweeps forget a link that has been down for a week, but what they said of it until then stays.
   */
  private Optional<SwitchPort> switchEnd(PortName name, List<Finding> findings) {
    Cabling cabling = report.cabling();
    boolean onlyOne =
        cabling.plugs().size() == 1
            && report.ports().stream().filter(PortStatus::isInUse).count() <= 1;
    return cabling.plugs().stream()
        .filter(plug -> plug.port() == null ? onlyOne : name.equals(plug.port()))
        .map(Cables.Plug::switchPort)
        .findFirst()
        .or(
            () ->
                new PastNames(report.ports())
                    .steps(cabling.steps()).stream()
                        .filter(
                            step ->
                                step.host() != null
                                    && step.host().port() != null
                                    && name.equals(step.host().port().name()))
                        .map(step -> step.cable().switchPort())
                        .reduce((earlier, later) -> later))
        .or(
            () ->
                findings.stream()
                    .flatMap(finding -> Stream.ofNullable(finding.cable()))
                    .map(Cable::switchPort)
                    .findFirst());
  }

  private Ticket.End onSwitch(SwitchPort port) {
    return new Ticket.OnSwitch(port, racks.ofSwitch(port));
  }

  private List<Ticket.Event> tried() {
    List<Ticket.Event> events = new ArrayList<>();
    for (Decision decision : report.decisions()) {
      String done =
          switch (decision.action()) {
            case CLOSE -> "closed: ";
            case OPEN -> "opened: ";
            case HOLD -> "failed, and was left open: ";
            case WOULD_CLOSE -> "would have been closed: ";
          };
      events.add(
          new Ticket.Event(
              decision.time(), Ticket.Event.Kind.DECISION, null, done + decision.reason()));
    }
    for (HostNote note : report.summary().remarks()) {
      events.add(new Ticket.Event(note.time(), Ticket.Event.Kind.NOTE, note.author(), note.text()));
    }
    Instant trouble =
        report.decisions().stream().map(Decision::time).findFirst().orElse(Instant.MAX);
    for (HostChange change : report.changes()) {
      // A reboot before the first fault was no attempt at a repair.
      if (change.kind() != HostChange.Kind.CABLE_SEEN
          && (change.kind() != HostChange.Kind.REBOOT || change.time().isAfter(trouble))) {
        events.add(
            new Ticket.Event(
                change.time(),
                Ticket.Event.Kind.CHANGE,
                null,
                (change.port() == null ? "" : change.port() + ": ") + change.message()));
      }
    }
    report.repairs().attempts().forEach(attempt -> events.add(verification(attempt)));
    events.sort(Comparator.comparing(Ticket.Event::time));
    return events;
  }

  private static Ticket.Event verification(Attempt attempt) {
    Trial trial = attempt.verification().trial();
    List<String> reasons = VerifyText.reasons(attempt);
    return new Ticket.Event(
        attempt.began(),
        Ticket.Event.Kind.VERIFICATION,
        trial.user(),
        (trial.note() == null ? "" : "\"" + trial.note() + "\": ")
            + VerifyText.words(VerificationJudge.judge(attempt))
            + (reasons.isEmpty() ? "" : " (" + String.join("; ", reasons) + ")"));
  }

  private List<ClosedHost.Step> proof(Duration length) {
    List<ProofLoad> loads = ports().stream().map(port -> new ProofLoad(port, length)).toList();
    if (loads.isEmpty()) {
      return List.of(
          new ClosedHost.Step(
              "No port of " + host + " is known. Have it report, and make this ticket again:",
              List.of("bhealth doctor")));
    }
    return ClosedHost.toProve(loads, host);
  }
}
