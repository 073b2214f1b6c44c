package io.bhealth.report.ticket;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.judge.PortsToday;
import io.bhealth.judge.Span;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.CableId;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostChange;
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
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes the ticket of a host from its report. */
final class HostTicket {
  private final Tables tables;
  private final HostReport report;
  private final Racks racks;
  private final Function<SwitchPort, Link> swept;
  private final String host;
  private final Instant since;
  private final List<Decision> decisions;
  private final List<Attempt> attempts;
  private final List<Finding> evidence;
  private final List<PastFault> past;

  /** The evidence, and the past faults that are not over. */
  private final List<Finding> toRepair;

  /** The report is the usual week's. Only what the ticket shows is read from further back. */
  private HostTicket(
      Tables tables,
      HostReport report,
      Racks racks,
      Instant now,
      Function<SwitchPort, Link> swept) {
    this.tables = tables;
    this.report = report;
    this.racks = racks;
    this.swept = swept;
    this.host = report.summary().name();
    this.since =
        tables.decisions().since(Instant.EPOCH, host, 1).stream()
            .map(Decision::time)
            .findFirst()
            .orElse(now)
            .minus(Ticket.HISTORY);
    this.decisions = tables.decisions().since(since, host, Integer.MAX_VALUE);
    this.attempts = tables.verifications().since(host, since);
    List<PastFault> earlier = new PastFaults(report, attempts, swept).of(decisions);
    List<Finding> closedFor =
        Finding.beyond(
            report.pastCause(),
            earlier.stream().filter(PastFault::isOver).map(PastFault::finding).toList());
    this.evidence = evidence(report.summary(), closedFor);
    this.past =
        earlier.stream()
            .filter(fault -> !Finding.beyond(List.of(fault.finding()), closedFor).isEmpty())
            .toList();
    this.toRepair = Stream.concat(evidence.stream(), PastFault.open(past).stream()).toList();
  }

  /** {@code swept} gives a link as the last sweep saw it. */
  static Ticket of(
      Tables tables,
      Config config,
      Racks racks,
      String host,
      Instant now,
      Function<SwitchPort, Link> swept) {
    HostReport report =
        new HostQuery(tables, Judges.ofHosts(StoredMembers.widen(tables, config)), now)
            .report(host, null);
    HostTicket ticket = new HostTicket(tables, report, racks, now, swept);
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
        ticket.past,
        ticket.tried(),
        List.of(host),
        running.stream().limit(Ticket.MOST_JOBS).toList(),
        running.size() > Ticket.MOST_JOBS,
        closed != null ? closed.wayBack() : ticket.proof(config.verifyMinDuration()));
  }

  private static List<Finding> evidence(HostSummary host, List<Finding> closedFor) {
    return Stream.of(
            host.failures(),
            closedFor,
            host.spentFaults(),
            Finding.beyond(host.findings(), closedFor))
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
    List<PortName> atFault = PortsToday.of(toRepair, report.ports());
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
                        near,
                        onSwitch(plug.switchPort()),
                        swept.apply(plug.switchPort()),
                        null,
                        null,
                        null))
            .toList();
  }

  private Ticket.Connection cable(PortName name, Location location) {
    Optional<PortStatus> today =
        report.ports().stream().filter(port -> port.name().equals(name)).findFirst();
    List<Finding> own =
        toRepair.stream()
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
    Optional<SwitchPort> far = switchEnd(name, own);
    return new Ticket.Connection(
        new Ticket.OnHost(host, port, location),
        far.map(this::onSwitch).orElse(null),
        // A port is missing only from a host that has said which it has.
        report.summary().sampled() == null
            ? far.map(swept).orElse(Link.UNKNOWN)
            : today.map(PortStatus::link).orElse(Link.MISSING),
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
                    .steps(tables.cables().stepsOf(host, since, Span.OPEN)).stream()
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
    for (Decision decision : decisions) {
      String done =
          switch (decision.action()) {
            case CLOSE -> "closed: ";
            case OPEN -> decision.reason().startsWith("opened ") ? "" : "opened: ";
            case HOLD -> "failed, and was left open: ";
            case WOULD_CLOSE -> "would have been closed: ";
          };
      events.add(
          new Ticket.Event(
              decision.time(), Ticket.Event.Kind.DECISION, null, done + decision.reason()));
    }
    report.summary().remarks().forEach(note -> events.add(Ticket.Event.of(note)));
    Instant trouble = decisions.stream().map(Decision::time).findFirst().orElse(Instant.MAX);
    for (HostChange change : tables.hostChanges().since(host, since)) {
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
    attempts.forEach(attempt -> events.add(verification(attempt)));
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
