package io.bhealth.report.text;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.CableId;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortId;
import io.bhealth.report.ClosedHost;
import io.bhealth.report.HostSummary;
import io.bhealth.report.ticket.Location;
import io.bhealth.report.ticket.PastFault;
import io.bhealth.report.ticket.Ticket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The phrases of a ticket that its text, its page and its JSON share. */
@Internal
public final class TicketWords {
  public static final String NO_EVIDENCE = "no fault shows now";
  public static final String NOTHING_TRIED = "nothing is on record";

  private static final int MOST_EVENTS = 30;

  /**
   * A line on a cable or on one of its ends.
   *
   * @param value null if it is unknown
   * @param hint how to learn it, or more of it
   */
  public record Fact(String label, @Nullable String value, @Nullable String hint) {
    Fact(String label, String value) {
      this(label, value, null);
    }

    static Fact orHint(String label, @Nullable String value, String hint) {
      return new Fact(label, value, value == null ? hint : null);
    }

    public String inWords() {
      return Objects.toString(value, "unknown") + (hint == null ? "" : " (" + hint + ")");
    }
  }

  private TicketWords() {}

  /** The answer, whose first word is a status. */
  public static String headline(Ticket ticket, Style style) {
    String name = ticket.subject();
    ClosedHost closed = ticket.closed();
    Instant since = closed == null ? null : closed.since();
    String state =
        closed == null
            ? ""
            : since == null
                ? " It is closed to jobs."
                : " It has been closed to jobs since " + style.time(since) + ".";
    Finding worst = ticket.evidence().stream().findFirst().orElse(null);
    PastFault open =
        ticket.past().stream().filter(fault -> !fault.isOver()).findFirst().orElse(null);
    if (worst != null && (worst.isFailure() || open == null)) {
      return present(ticket, worst) + state;
    }
    if (open != null) {
      return "WARN: %s does not fail now, but had a fault at %s, and %s: %s.%s"
          .formatted(
              name,
              style.time(open.time()),
              outcome(open),
              HostSummary.brief(open.finding()),
              state);
    }
    String status = closed != null ? "WARN: " : ticket.caveats().isEmpty() ? "OK: " : "UNKNOWN: ";
    if (ticket.past().isEmpty()) {
      return status + "no fault of " + name + " is on record." + state;
    }
    PastFault last = ticket.past().get(0);
    return "%s%s shows no fault now. It had one at %s, and %s.%s"
        .formatted(status, name, style.time(last.time()), outcome(last), state);
  }

  /** When it was, and what became of it. */
  public static String of(PastFault fault, Style style) {
    return "Past: it was at " + style.time(fault.time()) + ", and " + outcome(fault) + ".";
  }

  private static String present(Ticket ticket, Finding worst) {
    Long incident = ticket.host() == null ? null : ticket.host().incident();
    return (worst.isFailure() ? "FAIL: " : "WARN: ")
        + ticket.subject()
        + (incident != null && worst.kind().isLinkState()
            ? " is part of incident " + incident + ": "
            : worst.isFailure() ? " needs a repair: " : " needs a look: ")
        + HostSummary.brief(worst)
        + ".";
  }

  private static String outcome(PastFault fault) {
    return switch (fault.outcome()) {
      case UNPROVEN -> "no repair has been proved since";
      case UNKNOWN -> "bhealth cannot tell whether it was repaired";
      case PROVEN -> "`bhealth verify` has since proved its repair";
      case CAME_BACK -> "the port is as expected again";
      case INCIDENT -> "that was part of an incident";
    };
  }

  public static String title(Ticket.Connection cable) {
    return name(cable.near())
        + " to "
        + (cable.far() == null ? "an unknown end" : name(cable.far()));
  }

  /** The first fact names the host or the switch. */
  public static List<Fact> of(Ticket.@Nullable End end) {
    if (end == null) {
      return List.of(
          new Fact(
              "Switch",
              null,
              "no sweep has seen this cable: follow it, or run `bhealth sweep` while the link is up"));
    }
    List<Fact> facts = new ArrayList<>();
    if (end instanceof Ticket.OnHost host) {
      facts.add(new Fact("Host", host.host()));
      facts.addAll(location(end.location()));
      facts.addAll(adapter(host));
    } else if (end instanceof Ticket.OnSwitch at) {
      facts.add(new Fact("Switch", at.port().name()));
      facts.addAll(location(end.location()));
      facts.add(new Fact("Port", Integer.toString(at.port().number())));
      facts.add(new Fact("GUID", at.port().guid()));
    } else {
      facts.add(new Fact("Adapter", name(end), "in no host that bhealth knows"));
      facts.addAll(location(end.location()));
    }
    return facts;
  }

  public static List<Fact> of(Ticket.Connection cable) {
    CableId module = cable.module();
    String label =
        cable.near() instanceof Ticket.OnHost host
            ? "read its label, or install mlxlink or mstlink on " + host.host()
            : "read its label, or run `ibdiagnet --get_cable_info`";
    List<Fact> facts = new ArrayList<>();
    facts.add(
        new Fact(
            "Link",
            cable.link().state() == LinkState.UNKNOWN ? null : LinkJudge.describe(cable.link()),
            null));
    if (module == null) {
      facts.add(new Fact("Cable part", null, null));
      facts.add(new Fact("Cable S/N", null, label));
    } else {
      facts.add(
          Fact.orHint(
              "Cable part",
              module.part().isEmpty() ? null : (module.vendor() + " " + module.part()).strip(),
              "read its label"));
      facts.add(
          Fact.orHint(
              "Cable S/N", module.serial().isEmpty() ? null : module.serial(), "read its label"));
    }
    if (cable.failed() != null) {
      facts.add(new Fact("Replaced", "the fault was on " + cable.failed()));
    }
    if (cable.known() != null) {
      facts.add(new Fact("Before", cable.known().inWords()));
    }
    return facts;
  }

  /** What to mind before pulling the cable. */
  public static String care(Ticket ticket) {
    if (ticket.host() == null) {
      return "Jobs that cross this link may stall or fail when it is pulled.";
    }
    if (ticket.host().standing().closedBy() == null) {
      return "The host is not closed, so LSF may start jobs on it. Close it first: `badmin hclose "
          + ticket.subject()
          + "`.";
    }
    return ticket.running().isEmpty()
        ? "The host is closed, so LSF starts no job on it."
        : "The host is closed, but jobs still run on it. Wait for them, or tell their owners.";
  }

  public static String otherJobs(Ticket ticket) {
    return ticket.running().isEmpty()
        ? "no job that bhealth knows of"
        : ticket.moreRunning() ? "and more" : "";
  }

  /** The latest of what was tried, and every note. */
  public static List<Ticket.Event> latest(Ticket ticket) {
    List<Ticket.Event> all = ticket.tried();
    return IntStream.range(0, all.size())
        .filter(i -> i >= all.size() - MOST_EVENTS || all.get(i).kind() == Ticket.Event.Kind.NOTE)
        .mapToObj(all::get)
        .toList();
  }

  /** Empty unless {@link #latest} leaves something out. */
  public static String earlier(Ticket ticket) {
    int more = ticket.tried().size() - latest(ticket).size();
    return more == 0 ? "" : "The ticket's JSON has " + more + " more, from before these.";
  }

  public static String of(Ticket.Event event) {
    return switch (event.kind()) {
      case NOTE -> "note by " + event.author() + ": " + event.text();
      case VERIFICATION -> "verified by " + event.author() + ", " + event.text();
      case DECISION, CHANGE -> event.text();
    };
  }

  private static List<Fact> adapter(Ticket.OnHost end) {
    PortId port = end.port();
    String ask = "run `ibstat` on " + end.host();
    if (port == null) {
      return List.of(new Fact("Adapter", null, "the host has not reported: " + ask));
    }
    String address = port.pciAddress();
    return List.of(
        new Fact("Adapter", port.name().device() + ", port " + port.name().number()),
        new Fact(
            "PCI slot",
            address,
            address == null
                ? "run `ls -l /sys/class/infiniband` on " + end.host()
                : "`lspci -vs " + address + "` gives the slot's number and the model"),
        Fact.orHint("GUID", port.guid(), ask));
  }

  private static List<Fact> location(Location location) {
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("Rack", location.rack(), null));
    facts.add(new Fact("Position", location.position(), location.remark()));
    location
        .details()
        .forEach(
            (name, value) ->
                facts.add(
                    new Fact(
                        name.substring(0, 1).toUpperCase(Locale.ROOT)
                            + name.substring(1).replace('_', ' '),
                        value)));
    return facts;
  }

  private static String name(Ticket.End end) {
    if (end instanceof Ticket.OnHost host) {
      return host.host() + (host.port() == null ? "" : " " + host.port().name());
    }
    return end instanceof Ticket.OnSwitch at
        ? at.port().toString()
        : ((Ticket.Elsewhere) end).description();
  }
}
