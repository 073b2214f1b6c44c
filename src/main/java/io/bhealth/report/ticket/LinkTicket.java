package io.bhealth.report.ticket;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.judge.CableJudge;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.report.ClosedHost;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import io.bhealth.report.NamedPort;
import io.bhealth.report.Notes;
import io.bhealth.store.FaultHistory;
import io.bhealth.store.JobSummary;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import io.bhealth.store.WideJobs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the ticket of a switch's port that leads to another switch, or to no known host. */
final class LinkTicket {
  private LinkTicket() {}

  static Ticket of(
      Tables tables,
      Config config,
      Racks racks,
      FabricReport report,
      NamedPort named,
      FabricQuery fabric) {
    SwitchPort near = named.near();
    FabricState.Port port = named.port();
    SwitchPort far = port.farSwitch();
    SweepRow sweep = requireNonNull(report.state().sweep()).row();
    List<CableStep> steps =
        new FaultHistory(tables).stepsAt(near.end(), report.now().minus(Ticket.HISTORY));
    List<Finding> evidence =
        report.at(near.end()).stream().filter(finding -> finding.kind().needsRepair()).toList();
    List<JobSummary> running =
        far == null || sweep.forwarding() == null
            ? List.of()
            : new WideJobs(tables)
                .running().stream()
                    .filter(job -> fabric.routes(tables, sweep).cross(job.hosts(), named.cable()))
                    .limit(Ticket.MOST_JOBS + 1)
                    .map(WideJobs.Job::summary)
                    .toList();
    Ticket.End other = otherEnd(port, racks);
    List<String> caveats = new ArrayList<>(report.caveats());
    if (far != null && sweep.forwarding() == null) {
      caveats.add(
          "the last sweep has no routes, so which jobs cross this link is unknown; see sweep.routes");
    }
    if (port.unmeasured() || report.state().comparedWith() == null) {
      caveats.add("the last sweep could not count this port's errors, so they are unknown");
    }
    return new Ticket(
        near + (port.peer() == null ? "" : " to " + Objects.toString(far, port.peer())),
        null,
        null,
        report.now(),
        caveats,
        List.of(
            new Ticket.Connection(
                new Ticket.OnSwitch(near, racks.ofSwitch(near)),
                other,
                port.link(),
                null,
                null,
                null)),
        evidence,
        past(new CableJudge(config.limits()).rises(steps, time -> true), evidence),
        Stream.concat(
                changes(steps, port).stream(),
                Notes.read(tables).on(named.cable(), null).stream().map(Ticket.Event::of))
            .sorted(Comparator.comparing(Ticket.Event::time))
            .toList(),
        far == null ? List.of() : report.tiers().hostsBehind(near, far),
        running.stream().limit(Ticket.MOST_JOBS).toList(),
        running.size() > Ticket.MOST_JOBS,
        proof(config.verifyMinDuration(), report.state().argument(near), far != null));
  }

  /** The errors that the list has let go. */
  private static List<PastFault> past(List<Finding> errors, List<Finding> listed) {
    return Finding.beyond(errors.stream().sorted(Finding::worstFirst).toList(), listed).stream()
        .filter(finding -> finding.kind().needsRepair() && finding.evidence() != null)
        .map(
            finding ->
                new PastFault(
                    finding, requireNonNull(finding.evidence()).to(), PastFault.Outcome.UNKNOWN))
        .toList();
  }

  private static Ticket.@Nullable End otherEnd(FabricState.Port port, Racks racks) {
    SwitchPort far = port.farSwitch();
    if (far != null) {
      return new Ticket.OnSwitch(far, racks.ofSwitch(far));
    }
    // An adapter's description begins with its server's name.
    return port.peer() == null
        ? null
        : new Ticket.Elsewhere(
            port.peer(), racks.ofHost(port.peer().strip().replaceFirst(" .*", "")));
  }

  /**
   * Nobody tells bhealth of work on a switch, but a link that was reseated shows it in its states.
   */
  private static List<Ticket.Event> changes(List<CableStep> steps, FabricState.Port port) {
    NavigableMap<Instant, Link> states = new TreeMap<>();
    steps.forEach(step -> states.put(step.linkSince(), step.link()));
    if (port.since() != null) {
      states.put(port.since(), port.link());
    }
    states.values().removeIf(link -> link.state() == LinkState.UNKNOWN);
    return states.size() < 2
        ? List.of()
        : states.entrySet().stream()
            .map(
                state ->
                    new Ticket.Event(
                        state.getKey(),
                        Ticket.Event.Kind.CHANGE,
                        null,
                        "a sweep saw the link: " + LinkJudge.describe(state.getValue())))
            .toList();
  }

  private static List<ClosedHost.Step> proof(
      Duration length, String link, boolean betweenSwitches) {
    return List.of(
        new ClosedHost.Step(
            "After the repair, take the counters on the management host:",
            List.of("bhealth sweep --name repaired")),
        new ClosedHost.Step(
            "Let a load cross the link for at least "
                + Words.duration(length)
                + ". It is proven if the difference then has no finding on it:",
            List.of("bhealth sweep", "bhealth sweep diff repaired")),
        new ClosedHost.Step(
            "An idle link proves nothing. This port's traffic must have grown between these two:",
            List.of(
                "bhealth sweep show repaired --tsv --traffic",
                "bhealth sweep show --tsv --traffic")),
        new ClosedHost.Step(
            "A link that was down or slow leaves `bhealth fabric` at the first sweep that sees it mended. One with errors stays there for "
                + CounterJudge.MEMORY.toHours()
                + " h after the last of them"
                + (betweenSwitches ? ", and for at least three sweeps" : "")
                + ", even when it has been repaired. So that nobody repairs it twice, leave a note:",
            List.of("bhealth note " + link + " 'cable replaced'")));
  }
}
