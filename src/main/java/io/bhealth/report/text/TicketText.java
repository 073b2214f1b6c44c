package io.bhealth.report.text;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.report.ClosedHost;
import io.bhealth.report.HostRanges;
import io.bhealth.report.ticket.PastFault;
import io.bhealth.report.ticket.Ticket;
import java.util.List;
import java.util.stream.Collectors;

/** A ticket, to paste into a mail or a ticketing system. */
@Internal
public final class TicketText {
  private TicketText() {}

  public static String of(Ticket ticket, Style style) {
    Page page = new Page(style);
    page.headline(TicketWords.headline(ticket, style));
    page.gap();
    page.field("As of", style.time(ticket.made()));
    page.field("Note", ticket.caveats());
    page.field("Next", JobText.steps(ticket.advice()));
    page.field("Mind", TicketWords.care(ticket));
    page.field(
        "Running",
        (ticket.running().stream().map(HostWords::running).collect(Collectors.joining(", "))
            + " "
            + TicketWords.otherJobs(ticket)));
    if (ticket.host() == null && !ticket.hosts().isEmpty()) {
      page.field("Behind it", HostRanges.of(ticket.hosts()));
    }
    for (Ticket.Connection cable : ticket.cables()) {
      page.gap();
      page.line("Cable from " + TicketWords.title(cable) + ":");
      for (List<TicketWords.Fact> facts :
          List.of(
              TicketWords.of(cable), TicketWords.of(cable.near()), TicketWords.of(cable.far()))) {
        facts.forEach(fact -> page.field(fact.label(), fact.inWords()));
        page.gap();
      }
    }
    evidence(page, ticket, style);
    past(page, ticket, style);
    tried(page, ticket, style);
    page.gap();
    page.line("To prove the repair:");
    for (ClosedHost.Step step : ticket.proof()) {
      page.field("", step.text());
      step.commands().forEach(page::command);
    }
    return page.text();
  }

  private static void evidence(Page page, Ticket ticket, Style style) {
    page.line("Evidence:" + (ticket.evidence().isEmpty() ? " " + TicketWords.NO_EVIDENCE : ""));
    for (Finding finding : ticket.evidence()) {
      page.field(Labels.of(finding.severity()), finding.place() + ": " + finding.message());
      page.field("", Labels.of(finding.kind()) + ", " + BadLinkWords.seen(finding, null, style));
    }
  }

  private static void past(Page page, Ticket ticket, Style style) {
    if (!ticket.past().isEmpty()) {
      page.gap();
      page.line("Past faults:");
    }
    for (PastFault fault : ticket.past()) {
      Finding finding = fault.finding();
      page.field(fault.isOver() ? "over" : "unproven", finding.place() + ": " + finding.message());
      page.field("", Labels.of(finding.kind()) + ", " + BadLinkWords.seen(finding, null, style));
      page.field("", TicketWords.of(fault, style));
    }
  }

  private static void tried(Page page, Ticket ticket, Style style) {
    page.gap();
    page.line(
        "What was tried:" + (ticket.tried().isEmpty() ? " " + TicketWords.NOTHING_TRIED : ""));
    for (Ticket.Event event : TicketWords.latest(ticket)) {
      page.field(style.time(event.time()), TicketWords.of(event));
    }
    page.line(TicketWords.earlier(ticket));
  }
}
